/** Keeps a DataNode working through a long rolling upgrade. */
package dev.crossfade.patch.extras.datanode;
