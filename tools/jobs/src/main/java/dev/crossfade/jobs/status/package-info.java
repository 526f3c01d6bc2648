/**
 * Tells how far an upgrade has come, from what the daemons, the policy and the records show. {@link
 * dev.crossfade.jobs.status.StatusReader} is where to start.
 */
package dev.crossfade.jobs.status;
