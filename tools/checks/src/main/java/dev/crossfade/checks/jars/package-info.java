/** Writes patched copies of jars, for JVMs that cannot load the agent. */
package dev.crossfade.checks.jars;
