/**
 * Resolves a job's references as the JVM would, on two runtimes, and finds those that link only on
 * the first. Start at {@link dev.crossfade.checks.scan.ScanResult} for one job, or at {@link
 * dev.crossfade.checks.scan.BatchScan} for many.
 */
package dev.crossfade.checks.scan;
