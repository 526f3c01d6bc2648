/** Clusters with Kerberos, and the clients that log in to them. */
package dev.crossfade.it.secured;
