/** The NodeManager plugin: runtimes, pins, the policy and class archives. */
package dev.crossfade.it.plugin;
