/** What the tests of HDFS's way back share: a cluster, what to store in it, and how to compare. */
package dev.crossfade.it.hdfs;
