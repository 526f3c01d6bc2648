/** Lets DistCp run for each pairing of client and runtime. */
package dev.crossfade.patch.interop.distcp;
