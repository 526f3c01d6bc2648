/**
 * Turns a container's environment and command into those of one runtime. Nothing here makes an RPC.
 */
package dev.crossfade.yarn.launch;
