package dev.crossfade.cli.diff;

import picocli.CommandLine.Command;

@Command(name = "diff")
public final class DiffCommand {}
