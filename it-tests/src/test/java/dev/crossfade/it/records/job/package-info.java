/** What runs in the cluster, on either Hadoop. */
package dev.crossfade.it.records.job;
