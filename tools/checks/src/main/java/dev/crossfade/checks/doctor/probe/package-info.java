/**
 * The job of {@code doctor --probe}. It runs on every supported Hadoop, and uses no other class of
 * Crossfade's.
 */
package dev.crossfade.checks.doctor.probe;
