/** Carries a plan out. It sees the cluster, the commands and the time only through interfaces. */
package dev.crossfade.roll.run;
