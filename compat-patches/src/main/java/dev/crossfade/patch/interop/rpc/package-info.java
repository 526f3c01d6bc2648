/** Patches to the RPC messages between the versions, whichever service sends them. */
package dev.crossfade.patch.interop.rpc;
