/** {@code crossfade old-libraries} and its subcommands. */
package dev.crossfade.cli.libraries;
