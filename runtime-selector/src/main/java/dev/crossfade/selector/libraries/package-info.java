/**
 * The third-party libraries that old jobs took from Hadoop 2's class path. It works out from the
 * jars which ones Hadoop 3 has dropped or changed, and writes a Hadoop 3 that lends them to jobs.
 */
package dev.crossfade.selector.libraries;
