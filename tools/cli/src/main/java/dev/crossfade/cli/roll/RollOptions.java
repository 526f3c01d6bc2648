package dev.crossfade.cli.roll;

import dev.crossfade.roll.ClusterFile;
import dev.crossfade.roll.Roll;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import picocli.CommandLine.Option;

/** The options of every subcommand of {@code roll}. */
final class RollOptions {
  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description =
          "The cluster file, which names the configuration and the commands that stop and start"
              + " each daemon. The default is cluster.yaml.")
  private Path file = Paths.get("cluster.yaml");

  @Option(names = "--json", description = "Prints the result as JSON.")
  boolean json;

  ClusterFile file() throws IOException {
    return ClusterFile.read(file);
  }

  Roll open() throws IOException {
    return new Roll(file(), RollReport::write);
  }
}
