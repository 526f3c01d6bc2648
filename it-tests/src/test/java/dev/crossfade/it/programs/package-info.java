/** Programs that tests run on the jars of one Hadoop, in a JVM of their own. */
package dev.crossfade.it.programs;
