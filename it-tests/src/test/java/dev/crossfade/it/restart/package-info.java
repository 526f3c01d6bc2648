/** A NodeManager that is stopped while it launches containers. */
package dev.crossfade.it.restart;
