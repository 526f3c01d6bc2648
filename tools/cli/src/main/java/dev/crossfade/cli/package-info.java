/** The {@code crossfade} command. Each subcommand has a package below this one. */
package dev.crossfade.cli;
