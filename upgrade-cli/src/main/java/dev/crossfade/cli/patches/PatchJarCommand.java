package dev.crossfade.cli.patches;

import picocli.CommandLine.Command;

@Command(name = "patch-jar")
public final class PatchJarCommand {}
