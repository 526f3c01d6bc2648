/** HDFS through upgrades and downgrades, with a cluster, workloads and ways to compare. */
package dev.crossfade.it.hdfs;
