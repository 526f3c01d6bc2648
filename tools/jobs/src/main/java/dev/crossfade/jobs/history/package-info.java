/**
 * Reads the records of finished applications, and sums them by job, by group and by cause. Start at
 * {@link dev.crossfade.jobs.history.JobRecords}.
 */
package dev.crossfade.jobs.history;
