package dev.crossfade.cli.libraries;

import picocli.CommandLine.Command;

/** The parent of the commands for Hadoop 2's libraries. */
@Command(
    name = "old-libraries",
    description =
        "Copies the libraries that old jobs borrow from Hadoop 2, for nodes and for client hosts.",
    subcommands = {KeepCommand.class, ClientHomeCommand.class})
public final class OldLibrariesCommand {}
