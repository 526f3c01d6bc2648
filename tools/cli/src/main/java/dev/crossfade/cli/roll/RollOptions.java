package dev.crossfade.cli.roll;

import dev.crossfade.roll.ClusterFile;
import dev.crossfade.roll.Roll;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import picocli.CommandLine.Option;

/** The options of every part of {@code roll}. */
final class RollOptions {
  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "The cluster file. Default: cluster.yaml.")
  private Path file = Paths.get("cluster.yaml");

  @Option(names = "--json", description = "Prints JSON.")
  boolean json;

  ClusterFile file() throws IOException {
    return ClusterFile.read(file);
  }

  Roll open() throws IOException {
    return new Roll(file(), RollReport::write);
  }
}
