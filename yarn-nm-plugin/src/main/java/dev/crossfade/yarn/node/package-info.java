/** One NodeManager as the plugin sees it: its Crossfade settings, its metrics and its services. */
package dev.crossfade.yarn.node;
