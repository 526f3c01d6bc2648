/** What {@code hadoop fs} prints for the scripts in a job of a Hadoop 2 client. */
package dev.crossfade.patch.interop.shell;
