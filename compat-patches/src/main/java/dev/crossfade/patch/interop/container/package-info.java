/** Gives a container the files and the variables that Hadoop 2 gave it. */
package dev.crossfade.patch.interop.container;
