/** Patches to what travels between the versions, whichever service sends it. */
package dev.crossfade.patch.rpc;
