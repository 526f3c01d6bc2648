/** What monitoring reads from the daemons of each release, and the plugins that they load. */
package dev.crossfade.it.monitoring;
