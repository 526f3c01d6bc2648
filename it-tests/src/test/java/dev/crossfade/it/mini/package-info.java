/** Tests in a MiniYARNCluster, which run with one Hadoop's jars as their class path. */
package dev.crossfade.it.mini;
