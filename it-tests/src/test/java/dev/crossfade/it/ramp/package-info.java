/** The ramp, and the reading of records, on a real HDFS. */
package dev.crossfade.it.ramp;
