package dev.crossfade.cli.options;

import dev.crossfade.jobs.history.Teams;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that names the file of teams. */
public final class TeamsOption {
  @Option(
      names = "--teams",
      paramLabel = "FILE",
      description = "A YAML file that says which team owns which users and queues.")
  private @Nullable Path file;

  public Optional<Teams> read() throws IOException {
    return file == null ? Optional.empty() : Optional.of(Teams.read(file));
  }
}
