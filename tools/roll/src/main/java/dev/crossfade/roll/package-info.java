/** {@code crossfade roll}: the cluster file, the commands, and what they print. */
package dev.crossfade.roll;
