/** Writes each record once, from any number of nodes, and merges the records into their table. */
package dev.crossfade.selector.journal;
