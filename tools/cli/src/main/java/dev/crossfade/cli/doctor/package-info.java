/** {@code crossfade doctor}, and its report. */
package dev.crossfade.cli.doctor;
