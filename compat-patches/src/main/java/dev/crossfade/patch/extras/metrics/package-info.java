/**
 * Keeps what monitoring read from Hadoop 2's daemons. These are extras, so that a daemon in which
 * one does not fit still starts.
 */
package dev.crossfade.patch.extras.metrics;
