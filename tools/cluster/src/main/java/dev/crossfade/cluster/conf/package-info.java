/** A cluster's configuration directory, and the settings that result from it. */
package dev.crossfade.cluster.conf;
