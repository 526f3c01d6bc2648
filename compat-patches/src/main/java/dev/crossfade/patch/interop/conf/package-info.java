/** Lets Hadoop 2 read settings that were written for Hadoop 3. */
package dev.crossfade.patch.interop.conf;
