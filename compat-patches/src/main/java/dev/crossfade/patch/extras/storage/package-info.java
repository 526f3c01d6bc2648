/** Marks the storage of a Hadoop 2 daemon, so that the agent on Hadoop 3 knows its origin. */
package dev.crossfade.patch.extras.storage;
