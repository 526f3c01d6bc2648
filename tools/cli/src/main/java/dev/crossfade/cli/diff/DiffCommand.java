package dev.crossfade.cli.diff;

import dev.crossfade.checks.diff.ConfigurationDiff;
import dev.crossfade.checks.diff.Difference;
import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cli.print.PrintingCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crossfade diff}. */
@Command(
    name = "diff",
    sortOptions = false,
    description = {
      "Compares the effective configuration of two directories, of two running daemons, or of one"
          + " directory under two Hadoop versions.",
      "It exits with 0 if nothing differs, and with 1 if anything does."
    })
public final class DiffCommand extends PrintingCommand {
  @Parameters(
      index = "0",
      paramLabel = "A",
      description = "A configuration directory, or a daemon's web address as http(s)://HOST:PORT.")
  private String first = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "B",
      description =
          "The directory or daemon to compare A with. Without it, A is read by two Hadoop"
              + " versions.")
  private @Nullable String second;

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description =
          "The Hadoop home that reads both sides. Give it twice for one home for A and another for"
              + " B. The default is $$HADOOP_HOME, or without B the oldest and the newest runtime"
              + " that A lists.")
  private List<Path> homes = new ArrayList<>();

  @Option(
      names = "--ignore",
      paramLabel = "REGEX",
      description = "Leaves out the properties whose whole name matches.")
  private List<Pattern> ignored = new ArrayList<>();

  @Option(names = "--all", description = "Also lists the defaults that only one side has.")
  private boolean all;

  @Option(names = "--json", description = "Prints the result as JSON.")
  private boolean json;

  @Mixin private ClusterOptions cluster;

  @Override
  public Integer call() throws IOException {
    ConfigurationDiff diff =
        new ConfigurationDiff(first, second, homes, cluster.settings(), this::isWanted);
    if (json) {
      Json.print(diff, out());
    } else {
      DiffReport.print(diff, out());
    }
    return diff.differences.isEmpty() ? 0 : 1;
  }

  private boolean isWanted(Difference difference) {
    return (all || difference.kind != Difference.Kind.ONE_DEFAULT)
        && !isIgnored(difference.a.key)
        && !isIgnored(difference.b.key);
  }

  private boolean isIgnored(String key) {
    return ignored.stream().anyMatch(pattern -> pattern.matcher(key).matches());
  }
}
