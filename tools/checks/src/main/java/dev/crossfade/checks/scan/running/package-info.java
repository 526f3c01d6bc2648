/**
 * Fetches the jars of running applications from their staging directories. Start at {@link
 * dev.crossfade.checks.scan.running.RunningApplications}.
 */
package dev.crossfade.checks.scan.running;
