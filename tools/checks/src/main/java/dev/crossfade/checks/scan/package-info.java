/**
 * Resolves a job's references as the JVM would, on two runtimes, and finds those that link only on
 * the first. Start at {@link dev.crossfade.checks.scan.ScanResult}.
 */
package dev.crossfade.checks.scan;
