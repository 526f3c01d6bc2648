/** {@code crossfade status} on a real cluster, and its metrics in a real Prometheus. */
package dev.crossfade.it.status;
