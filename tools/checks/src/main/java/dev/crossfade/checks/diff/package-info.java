/** {@code crossfade diff}: effective configuration across folders, daemons and Hadoop versions. */
package dev.crossfade.checks.diff;
