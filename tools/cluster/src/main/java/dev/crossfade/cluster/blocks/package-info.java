/** Finds the blocks that depend on some DataNodes, without holding the NameNode's lock for long. */
package dev.crossfade.cluster.blocks;
