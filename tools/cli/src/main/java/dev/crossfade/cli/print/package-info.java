/** Where a command prints, and the one way to print a table, JSON or CSV. */
package dev.crossfade.cli.print;
