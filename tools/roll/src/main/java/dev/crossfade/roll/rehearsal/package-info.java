/** {@code crossfade rehearse}: the upgrade, on a real cluster on this machine, under real jobs. */
package dev.crossfade.roll.rehearsal;
