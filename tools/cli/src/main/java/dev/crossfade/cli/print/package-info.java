/** Where a command prints, and the one way to print a table, JSON, CSV or a page. */
package dev.crossfade.cli.print;
