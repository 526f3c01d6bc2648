/**
 * Runs an unchanged job on two runtimes, as leader and as shadow, and compares the results. Start
 * at {@link dev.crossfade.compare.JobBatch}.
 */
package dev.crossfade.compare;
