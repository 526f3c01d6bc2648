/** The roll's check for last replicas, on one real NameNode with simulated DataNodes. */
package dev.crossfade.it.replicas;
