/** Lets the versions accept each other's block tokens and protected data transfers. */
package dev.crossfade.patch.interop.security;
