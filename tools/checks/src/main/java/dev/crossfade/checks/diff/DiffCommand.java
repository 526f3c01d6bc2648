package dev.crossfade.checks.diff;

import static java.util.stream.Collectors.toList;

import dev.crossfade.checks.conf.Release;
import dev.crossfade.cluster.conf.ClusterOptions;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.text.Json;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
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
      "Compares the effective configuration of two folders, of two daemons, or of one folder under"
          + " two Hadoop versions.",
      "Exits with 0 only if nothing differs."
    })
public final class DiffCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "A",
      description = "A configuration folder, or a daemon's http(s)://HOST:PORT.")
  private String first = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "B",
      description = "Another. Without it, A is read by two Hadoop versions.")
  private @Nullable String second;

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description =
          "The Hadoop that reads both, or given twice A's and B's. Default: $$HADOOP_HOME, or for A"
              + " alone its oldest and newest runtime.")
  private List<Path> homes = new ArrayList<>();

  @Option(names = "--ignore", paramLabel = "REGEX", description = "Leaves out the keys that match.")
  private List<Pattern> ignored = new ArrayList<>();

  @Option(names = "--all", description = "Also lists the defaults that only one side has.")
  private boolean all;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  @Mixin private ClusterOptions cluster;

  @Override
  public Integer call() throws IOException {
    if (homes.size() > 2 || (second == null && (homes.size() == 1 || isDaemon(first)))) {
      throw new ParameterException(
          spec.commandLine(),
          "Give A and B with up to two homes, or one folder with two homes or none");
    }
    List<String> notes = new ArrayList<>();
    List<Release> releases = releases(notes);
    Side a = side(first, releases.get(0));
    Side b = side(second == null ? first : second, releases.get(releases.size() - 1));
    Differ differ = new Differ(a, b);
    List<Difference> differences =
        differ.differences().stream()
            .filter(difference -> all || difference.kind != Difference.Kind.ONE_DEFAULT)
            .filter(difference -> !isIgnored(difference.a.key) && !isIgnored(difference.b.key))
            .collect(toList());
    if (!differ.hidden().isEmpty()) {
      notes.add("Not compared, as a daemon hides them: " + String.join(", ", differ.hidden()));
    }
    for (Side side : Arrays.asList(a, b)) {
      if (!side.runsRelease) {
        notes.add(
            String.format(
                "Values are compared as text, as %s does not run %s. Give its home with --home.",
                side.label, side.release));
      }
    }
    DiffReport report = new DiffReport(a.label, b.label, differences, notes);
    if (json) {
      spec.commandLine().getOut().println(Json.of(report));
    } else {
      report.print(spec.commandLine().getOut());
    }
    return differences.isEmpty() ? 0 : 1;
  }

  private boolean isIgnored(String key) {
    return ignored.stream().anyMatch(pattern -> pattern.matcher(key).matches());
  }

  private List<Release> releases(List<String> notes) throws IOException {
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
    if (chosen.isEmpty() && !(isDaemon(first) && second != null && isDaemon(second))) {
      notes.add("HDFS's defaults are unknown without --home, so they count as not set.");
    }
    return chosen.isEmpty() ? Collections.singletonList(Release.builtIn()) : Release.inAll(chosen);
  }

  private Side side(String given, Release release) throws IOException {
    if (!isDaemon(given)) {
      return Side.of(ConfDirectory.at(Paths.get(given)), release);
    }
    URI address;
    try {
      address = new URI(given).parseServerAuthority();
    } catch (URISyntaxException e) {
      throw new ParameterException(
          spec.commandLine(), "A daemon is named as http://HOST:PORT: " + e.getReason());
    }
    if (address.getUserInfo() != null) {
      throw new ParameterException(
          spec.commandLine(), "A daemon's address takes no user or password");
    }
    try (Web web = new Web(cluster.isGiven() ? cluster.connect() : new Configuration())) {
      return Side.of(new Endpoint(web, address), release);
    }
  }

  private static boolean isDaemon(String given) {
    return given.startsWith("http://") || given.startsWith("https://");
  }
}
