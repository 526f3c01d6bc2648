/** Keeps a Hadoop 3 DataNode's disks usable by Hadoop 2 until the commit. */
package dev.crossfade.patch.formats.datanode;
