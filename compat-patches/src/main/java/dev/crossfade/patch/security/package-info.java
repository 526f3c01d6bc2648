/** Patches for secured clusters: block tokens, the protection of data transfers, and groups. */
package dev.crossfade.patch.security;
