/** Finds the daemons of a running cluster, and puts a question to many of them at once. */
package dev.crossfade.cluster.live;
