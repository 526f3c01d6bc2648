package dev.crossfade.cli.diff;

import static java.util.stream.Collectors.toList;

import dev.crossfade.checks.diff.ConfigurationDiff;
import dev.crossfade.checks.diff.DiffSource;
import dev.crossfade.checks.diff.Difference;
import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code crossfade diff}. */
@Command(
    name = "diff",
    sortOptions = false,
    description = {
      "Compares the effective configuration of two directories, of two running daemons, or of one"
          + " directory under two Hadoop versions.",
      "It exits with 0 if nothing differs, and with 1 if anything does."
    })
public final class DiffCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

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
    if (homes.size() > 2 || (second == null && (homes.size() == 1 || isDaemon(first)))) {
      throw new ParameterException(
          spec.commandLine(),
          "To compare A with B, give --home at most twice. To compare one directory under two"
              + " Hadoop versions, give --home twice or not at all");
    }
    DiffSource a = source(first);
    DiffSource b = second == null ? a : source(second);
    ConfigurationDiff diff = new ConfigurationDiff(a, b, homes(), this::isWanted);
    if (json) {
      Json.print(diff, spec.commandLine().getOut());
    } else {
      DiffReport.print(diff, spec.commandLine().getOut());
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

  private List<HadoopHome> homes() throws IOException {
    List<HadoopHome> chosen = homes.stream().map(HadoopHome::at).collect(toList());
    String usual = System.getenv().getOrDefault("HADOOP_HOME", "");
    try {
      if (chosen.isEmpty() && second == null) {
        chosen = ConfDirectory.at(Paths.get(first)).outerHomes();
      } else if (chosen.isEmpty() && !usual.isEmpty()) {
        chosen.add(HadoopHome.at(Paths.get(usual)));
      }
    } catch (CrossfadeException e) {
      throw e.at(second == null ? "with no --home" : "HADOOP_HOME");
    }
    return chosen;
  }

  private DiffSource source(String given) {
    if (!isDaemon(given)) {
      return DiffSource.directory(Paths.get(given));
    }
    URI address;
    try {
      address = new URI(given).parseServerAuthority();
    } catch (URISyntaxException e) {
      throw new ParameterException(
          spec.commandLine(),
          "A daemon's address must have the form http://HOST:PORT: " + e.getReason());
    }
    if (address.getUserInfo() != null) {
      throw new ParameterException(
          spec.commandLine(), "A daemon's address takes no user or password");
    }
    return DiffSource.daemon(address, cluster.settings());
  }

  private static boolean isDaemon(String given) {
    return given.startsWith("http://") || given.startsWith("https://");
  }
}
