/** Fixes bugs in the snapshots of stock NameNodes. */
package dev.crossfade.patch.extras.namenode;
