/** {@code crossfade scan}, and its report. */
package dev.crossfade.cli.scan;
