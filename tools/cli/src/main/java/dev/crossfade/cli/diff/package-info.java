/** {@code crossfade diff}, and its report. */
package dev.crossfade.cli.diff;
