/** Runs each container exactly once, wherever in its launch the NodeManager stops or crashes. */
package dev.crossfade.yarn.recovery;
