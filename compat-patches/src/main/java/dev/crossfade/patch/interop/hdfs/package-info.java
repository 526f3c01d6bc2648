/** Lets Hadoop 2 clients understand the answers of a later NameNode. */
package dev.crossfade.patch.interop.hdfs;
