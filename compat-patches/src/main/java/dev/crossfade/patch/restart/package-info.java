/**
 * Patches that keep a NodeManager's containers through its own restart, or its ResourceManager's.
 */
package dev.crossfade.patch.restart;
