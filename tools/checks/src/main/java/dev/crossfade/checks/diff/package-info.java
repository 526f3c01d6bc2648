/**
 * Compares effective configurations across directories, daemons and Hadoop versions. Start at
 * {@link dev.crossfade.checks.diff.ConfigurationDiff}.
 */
package dev.crossfade.checks.diff;
