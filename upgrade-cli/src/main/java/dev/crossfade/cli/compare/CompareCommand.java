package dev.crossfade.cli.compare;

import picocli.CommandLine.Command;

@Command(name = "compare")
public final class CompareCommand {}
