/** The state directory on the cluster's file system: pins, and the published policy. */
package dev.crossfade.selector.state;
