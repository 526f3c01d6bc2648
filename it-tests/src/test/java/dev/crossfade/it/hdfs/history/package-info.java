/**
 * Histories of calls to a real NameNode with no cluster around it, so that one costs a fraction of
 * a second. A history is a list of lines such as {@code rename /a /b}.
 */
package dev.crossfade.it.hdfs.history;
