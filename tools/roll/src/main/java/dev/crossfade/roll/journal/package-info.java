/** The durable record of a roll, and what follows from it. */
package dev.crossfade.roll.journal;
