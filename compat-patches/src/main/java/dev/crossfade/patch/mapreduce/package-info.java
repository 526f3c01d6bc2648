/** Patches that let a job of either version run on either runtime. */
package dev.crossfade.patch.mapreduce;
