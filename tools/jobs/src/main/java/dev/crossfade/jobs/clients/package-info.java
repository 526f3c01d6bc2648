/**
 * Counts who calls the NameNode with which Hadoop version, from its audit logs. Start at {@link
 * dev.crossfade.jobs.clients.ClientUsage}.
 */
package dev.crossfade.jobs.clients;
