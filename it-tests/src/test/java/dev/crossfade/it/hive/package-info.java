/** Unmodified Hive and Tez from Maven, set up as their users have them. */
package dev.crossfade.it.hive;
