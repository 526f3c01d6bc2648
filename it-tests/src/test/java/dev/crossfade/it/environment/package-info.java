/** What a container finds under a Hadoop 3 NodeManager, against what it found under Hadoop 2's. */
package dev.crossfade.it.environment;
