/** Keeps aggregated logs in one place, where both versions find and expire them. */
package dev.crossfade.patch.interop.logs;
