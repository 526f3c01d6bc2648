/** The shaded agent in JVMs and daemons of its own. */
package dev.crossfade.it.agent;
