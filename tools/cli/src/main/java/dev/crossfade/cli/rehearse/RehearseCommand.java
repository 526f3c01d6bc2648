package dev.crossfade.cli.rehearse;

import dev.crossfade.cli.roll.RollReport;
import dev.crossfade.cluster.home.Directories;
import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.HadoopChoice;
import dev.crossfade.roll.rehearsal.RehearsalResult;
import dev.crossfade.roll.rehearsal.RehearsalRunner;
import dev.crossfade.roll.rehearsal.RehearsalRunner.Feature;
import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code crossfade rehearse}. */
@Command(
    name = "rehearse",
    sortOptions = false,
    description = {
      "Rolls an upgrade under running work, on a real cluster on this machine's loopback"
          + " interface.",
      "Exits with 0 only if no job or client call failed, and no write was lost."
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
      description = "The new Hadoop: 3.3, 3.4 or 3.5. Default: ${DEFAULT-VALUE}.")
  private String to = "3.3.6";

  @Option(names = "--ha", description = "Doubles the masters, and has four workers in two racks.")
  private boolean ha;

  @Option(names = "--downgrade", description = "Also goes down, and up again.")
  private boolean downgrade;

  @Option(names = "--secure", description = "Adds Kerberos, block tokens and SASL.")
  private boolean secure;

  @Option(
      names = "--manual",
      description = "Only starts the cluster, for you to roll. Ctrl-C ends it.")
  private boolean manual;

  @Option(
      names = "--without-crossfade",
      description = "Upgrades YARN alone on stock Hadoop, to show what fails.")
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
    if (withoutCrossfade && (ha || downgrade || secure || manual)) {
      throw new ParameterException(
          spec.commandLine(), "--without-crossfade goes only with --from, --to and --dir");
    }
    RehearsalProgress progress = new RehearsalProgress(spec.commandLine().getOut());
    HadoopChoice oldChoice = HadoopChoice.of("--from", from, "2.7", "2.10");
    HadoopChoice newChoice = HadoopChoice.of("--to", to, "3.3", "3.4", "3.5");
    requireEmpty(dir);
    Distribution older = oldChoice.fetch(progress::step);
    Distribution newer = newChoice.fetch(progress::step);
    RehearsalRunner runner = new RehearsalRunner(older, newer, features());
    Path folder = dir == null ? Files.createTempDirectory("crossfade-") : dir;
    RehearsalResult result = runner.run(folder, progress::step, RollReport::write);
    RehearsalReport.print(result.jobs, result.clientSummary, spec.commandLine().getOut());
    if (result.passed() && dir == null) {
      Directories.delete(folder);
    } else {
      spec.commandLine().getOut().println("Logs are in " + folder);
    }
    return result.passed() ? 0 : 1;
  }

  private Set<Feature> features() {
    Map<Feature, Boolean> chosen = new EnumMap<>(Feature.class);
    chosen.put(Feature.HA, ha);
    chosen.put(Feature.DOWNGRADE, downgrade);
    chosen.put(Feature.SECURE, secure);
    chosen.put(Feature.MANUAL, manual);
    chosen.put(Feature.WITHOUT_CROSSFADE, withoutCrossfade);
    chosen.values().removeIf(given -> !given);
    return chosen.keySet();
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
