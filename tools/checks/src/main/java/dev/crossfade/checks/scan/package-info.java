/**
 * {@code crossfade scan}: resolves a job's references as the JVM would, on two runtimes, and
 * reports those that only the first one links.
 */
package dev.crossfade.checks.scan;
