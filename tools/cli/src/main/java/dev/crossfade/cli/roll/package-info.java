/** {@code crossfade roll} and its subcommands, with their text, JSON and HTML output. */
package dev.crossfade.cli.roll;
