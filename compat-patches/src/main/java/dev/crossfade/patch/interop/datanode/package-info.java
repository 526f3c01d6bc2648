/** Lets a Hadoop 3 DataNode work with a Hadoop 2 NameNode. */
package dev.crossfade.patch.interop.datanode;
