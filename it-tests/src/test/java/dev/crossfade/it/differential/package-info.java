/** What a stock Hadoop 2 client gets from each version of a cluster. */
package dev.crossfade.it.differential;
