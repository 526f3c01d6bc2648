/** Weaves each runtime's patches once per node, into files that containers only read. */
package dev.crossfade.yarn.patch;
