/** The durable record of a roll, and what follows from it. */
package dev.crossfade.cli.roll.journal;
