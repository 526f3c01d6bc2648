/** Whether a daemon's process is up, down or unknown, by its ports alone. */
package dev.crossfade.cluster.liveness;
