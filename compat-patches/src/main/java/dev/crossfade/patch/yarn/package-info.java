/** Patches to the ResourceManager and the NodeManager. */
package dev.crossfade.patch.yarn;
