/** Keeps YARN's web pages from failing beside Hadoop 2's nodes and jobs. */
package dev.crossfade.patch.interop.yarn;
