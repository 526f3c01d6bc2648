/** Patches that shorten a container's start, and change no result. */
package dev.crossfade.patch.start;
