/** Keeps a NodeManager's containers through its own restart, or its ResourceManager's. */
package dev.crossfade.patch.extras.restart;
