/**
 * Raises a runtime's share of the jobs in steps, for as long as they fare no worse there. {@link
 * dev.crossfade.jobs.ramp.Ramp} decides, and {@link dev.crossfade.jobs.ramp.RampAdmin} applies that
 * to a cluster.
 */
package dev.crossfade.jobs.ramp;
