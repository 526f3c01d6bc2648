/** Lets code that was built for Hadoop 2 link on Hadoop 3. */
package dev.crossfade.patch.interop.linkage;
