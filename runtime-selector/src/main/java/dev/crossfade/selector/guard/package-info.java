/**
 * Learns from the records which jobs the policy has broken, and holds them on their old runtime.
 */
package dev.crossfade.selector.guard;
