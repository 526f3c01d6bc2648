/** Shortens a container's start, and changes no result. */
package dev.crossfade.patch.extras.start;
