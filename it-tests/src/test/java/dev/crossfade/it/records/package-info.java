/** The records of finished applications, and the guard that acts on them. */
package dev.crossfade.it.records;
