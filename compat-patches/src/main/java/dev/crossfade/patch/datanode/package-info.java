/** Patches to the DataNode. */
package dev.crossfade.patch.datanode;
