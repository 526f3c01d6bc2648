/** Lets a roll ask the NameNode which blocks depend on the DataNodes that it wants to stop. */
package dev.crossfade.patch.extras.replicas;
