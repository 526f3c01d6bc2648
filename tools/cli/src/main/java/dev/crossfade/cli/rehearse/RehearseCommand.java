package dev.crossfade.cli.rehearse;

import dev.crossfade.cli.roll.RollReport;
import dev.crossfade.cluster.home.Directories;
import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.HadoopChoice;
import dev.crossfade.roll.rehearsal.RehearsalResult;
import dev.crossfade.roll.rehearsal.RehearsalRunner;
import dev.crossfade.roll.rehearsal.RehearsalRunner.Feature;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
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
      "Starts a small real cluster on this machine's loopback interface, and upgrades it while jobs"
          + " run.",
      "It exits with 0 if no job or client call failed and no write was lost, and otherwise with 1."
    })
public final class RehearseCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--from",
      paramLabel = "VERSION|HOME",
      description =
          "The old Hadoop, of release line 2.7 or 2.10, as a version to download or a home. The"
              + " default is ${DEFAULT-VALUE}.")
  private String from = "2.7.3";

  @Option(
      names = "--to",
      paramLabel = "VERSION|HOME",
      description =
          "The new Hadoop, of release line 3.3, 3.4 or 3.5. The default is ${DEFAULT-VALUE}.")
  private String to = "3.3.6";

  @Option(
      names = "--from-java-home",
      paramLabel = "DIR",
      description =
          "The Java of the old Hadoop's daemons, clients and containers. The default is the one"
              + " that runs this command.")
  private Path fromJavaHome = Paths.get(System.getProperty("java.home"));

  @Option(
      names = "--ha",
      description = "Runs two NameNodes and two ResourceManagers, and four workers in two racks.")
  private boolean ha;

  @Option(
      names = "--downgrade",
      description = "After the upgrade, also downgrades the cluster and upgrades it again.")
  private boolean downgrade;

  @Option(
      names = "--secure",
      description =
          "Turns on Kerberos with a principal for each role, block access tokens and SASL.")
  private boolean secure;

  @Option(
      names = "--manual",
      description =
          "Only starts the cluster, so that you can upgrade it yourself. Ctrl-C stops it.")
  private boolean manual;

  @Option(
      names = "--without-crossfade",
      description = "Upgrades only YARN, without Crossfade, to show what fails on stock Hadoop.")
  private boolean withoutCrossfade;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description =
          "An empty directory in which to keep the logs. By default a temporary one is used, which"
              + " is kept only after a failure.")
  private @Nullable Path dir;

  @Override
  public Integer call() throws IOException {
    if (withoutCrossfade && (ha || downgrade || secure || manual)) {
      throw new ParameterException(
          spec.commandLine(),
          "--without-crossfade can be combined only with --from, --to, --from-java-home and --dir");
    }
    RehearsalProgress progress = new RehearsalProgress(spec.commandLine().getOut());
    HadoopChoice oldChoice = HadoopChoice.of("--from", from, "2.7", "2.10");
    HadoopChoice newChoice = HadoopChoice.of("--to", to, "3.3", "3.4", "3.5");
    Jdk oldJdk = oldJdk();
    requireEmpty(dir);
    Distribution older = oldChoice.fetch(progress::step).withJavaHome(oldJdk.home());
    Distribution newer = newChoice.fetch(progress::step);
    RehearsalRunner runner = new RehearsalRunner(older, newer, features());
    Path directory = dir == null ? Files.createTempDirectory("crossfade-") : dir;
    RehearsalResult result = runner.run(directory, progress::step, RollReport::write);
    RehearsalReport.print(result.jobs, result.clientSummary, spec.commandLine().getOut());
    if (result.passed() && dir == null) {
      Directories.delete(directory);
    } else {
      spec.commandLine().getOut().println("Logs are in " + directory);
    }
    return result.passed() ? 0 : 1;
  }

  private Jdk oldJdk() {
    try {
      return Jdk.at(fromJavaHome);
    } catch (CrossfadeException e) {
      throw e.at("--from-java-home");
    }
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

  private static void requireEmpty(@Nullable Path directory) throws IOException {
    if (directory != null && Files.exists(directory)) {
      try (Stream<Path> entries = Files.list(directory)) {
        if (entries.findAny().isPresent()) {
          throw new CrossfadeException("--dir: " + directory + " is not empty");
        }
      }
    }
  }
}
