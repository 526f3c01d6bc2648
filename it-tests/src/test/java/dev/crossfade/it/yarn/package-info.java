/** YARN's daemons and their stored state, through upgrades and downgrades. */
package dev.crossfade.it.yarn;
