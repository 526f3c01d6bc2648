/**
 * Keeps a Hadoop 3 NameNode's storage readable by Hadoop 2 until the commit. One patch holds the
 * layout version, and the others make what is written true to that version.
 */
package dev.crossfade.patch.formats.namenode;
