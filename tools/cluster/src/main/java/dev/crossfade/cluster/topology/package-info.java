/** Which daemons a cluster has, and where, by its settings alone. Nothing here makes a call. */
package dev.crossfade.cluster.topology;
