/** {@code crossfade policy} and its subcommands. */
package dev.crossfade.cli.policy;
