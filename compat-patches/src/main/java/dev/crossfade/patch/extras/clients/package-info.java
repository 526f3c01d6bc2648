/** Carries a client's Hadoop version to the NameNode's audit log. */
package dev.crossfade.patch.extras.clients;
