/**
 * Weaves each runtime's patches once per node, into files that containers only read, and adds those
 * files or the agent to a container's launch.
 */
package dev.crossfade.yarn.patch;
