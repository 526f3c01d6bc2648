/**
 * An administrator's calls to one daemon, over Hadoop's own protocols. Each opens and closes its
 * connection, and none follows a NameNode's failover.
 */
package dev.crossfade.cluster.rpc;
