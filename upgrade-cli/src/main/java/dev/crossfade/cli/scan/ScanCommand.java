package dev.crossfade.cli.scan;

import picocli.CommandLine.Command;

@Command(name = "scan")
public final class ScanCommand {}
