/** Lets a MapReduce job of either version run on either runtime. */
package dev.crossfade.patch.interop.mapreduce;
