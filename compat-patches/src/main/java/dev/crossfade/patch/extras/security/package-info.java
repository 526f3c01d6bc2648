/** Speeds up the NameNode's permission checks. */
package dev.crossfade.patch.extras.security;
