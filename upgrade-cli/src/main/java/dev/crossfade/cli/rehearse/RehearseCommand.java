package dev.crossfade.cli.rehearse;

import dev.crossfade.sandbox.Distribution;
import dev.crossfade.sandbox.Folders;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code crossfade rehearse}. */
@Command(
    name = "rehearse",
    sortOptions = false,
    description = {
      "Upgrades YARN under running jobs, on a real cluster on this machine's loopback interface.",
      "Exits with 0 only if every job gave the right output on one Hadoop version."
    })
public final class RehearseCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--from",
      paramLabel = "VERSION|HOME",
      description = "The old Hadoop: 2.7 or 2.10. Default: ${DEFAULT-VALUE}.")
  private String from = "2.7.3";

  @Option(
      names = "--to",
      paramLabel = "VERSION|HOME",
      description = "The new Hadoop: 3.3 or 3.4. Default: ${DEFAULT-VALUE}.")
  private String to = "3.3.6";

  @Option(
      names = "--without-crossfade",
      description = "Does the same on stock Hadoop, to show what fails.")
  private boolean withoutCrossfade;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description =
          "An empty folder in which to keep the logs. Default: a temporary one, kept only after a"
              + " failure.")
  private @Nullable Path dir;

  @Override
  public Integer call() throws IOException {
    Progress progress = new Progress(spec.commandLine().getOut());
    HadoopChoice oldChoice = HadoopChoice.of("--from", from, "2.7", "2.10");
    HadoopChoice newChoice = HadoopChoice.of("--to", to, "3.3", "3.4");
    requireEmpty(dir);
    Distribution older = oldChoice.fetch(progress);
    Distribution newer = newChoice.fetch(progress);
    Optional<Plugin> plugin =
        withoutCrossfade ? Optional.empty() : Optional.of(Plugin.ofThisDistribution(older, newer));

    Path folder = dir == null ? Files.createTempDirectory("crossfade-") : dir;
    List<Outcome> outcomes;
    try (Sandbox sandbox = Sandbox.in(folder)) {
      progress.step("Logs are in " + sandbox.folder());
      outcomes = new Rehearsal(sandbox, older, newer, plugin, progress).run();
    }
    Report.print(outcomes, spec.commandLine().getOut());
    boolean passed = outcomes.stream().allMatch(Outcome::passed);
    if (passed && dir == null) {
      Folders.delete(folder);
    } else {
      spec.commandLine().getOut().println("Logs are in " + folder);
    }
    return passed ? 0 : 1;
  }

  private static void requireEmpty(@Nullable Path folder) throws IOException {
    if (folder != null && Files.exists(folder)) {
      try (Stream<Path> entries = Files.list(folder)) {
        if (entries.findAny().isPresent()) {
          throw new CrossfadeException("--dir: " + folder + " is not empty");
        }
      }
    }
  }
}
