/** {@code crossfade clients}: who calls the NameNode with which Hadoop, from its audit logs. */
package dev.crossfade.jobs.clients;
