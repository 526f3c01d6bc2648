/** {@code crossfade compare}, and its report. */
package dev.crossfade.cli.compare;
