/** The Hadoop homes and Crossfade's own jars on the operator's host. */
package dev.crossfade.cluster.home;
