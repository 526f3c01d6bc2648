package dev.crossfade.cli.clients;

import picocli.CommandLine.Command;

@Command(name = "clients")
public final class ClientsCommand {}
