/** Patches to the NameNode, so that Hadoop 2 clients understand its answers. */
package dev.crossfade.patch.hdfs;
