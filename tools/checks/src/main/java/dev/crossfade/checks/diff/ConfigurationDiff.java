package dev.crossfade.checks.diff;

import static dev.crossfade.cluster.message.UsageException.require;
import static java.util.stream.Collectors.toList;

import dev.crossfade.checks.conf.Release;
import dev.crossfade.cluster.conf.ClientSettings;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How two effective configurations differ. Its fields are what {@code diff --json} prints. */
public final class ConfigurationDiff {
  /** What each side is, for a person. */
  public final String a;

  public final String b;
  public final List<Difference> differences;

  /** What could not be compared in full. */
  public final List<String> notes = new ArrayList<>();

  /**
   * Reads and compares two sides, each a directory or a daemon's web address.
   *
   * @param second null to read the first directory with two Hadoops
   * @param givenHomes the Hadoop that reads each side, one that reads both, or none for the default
   * @param client supplies the login and the trust store, if a daemon needs them
   */
  public ConfigurationDiff(
      String first,
      @Nullable String second,
      List<Path> givenHomes,
      ClientSettings client,
      Predicate<Difference> wanted)
      throws IOException {
    require(
        givenHomes.size() <= 2
            && (second != null || (givenHomes.size() != 1 && !Side.isDaemon(first))),
        "To compare A with B, give --home at most twice. To compare one directory under two Hadoop"
            + " versions, give --home twice or not at all");
    String other = second == null ? first : second;
    List<HadoopHome> homes =
        givenHomes.isEmpty()
            ? defaultHomes(first, second)
            : givenHomes.stream().map(HadoopHome::at).collect(toList());
    if (homes.isEmpty() && !(Side.isDaemon(first) && Side.isDaemon(other))) {
      notes.add("HDFS's defaults are unknown without --home, so they count as not set.");
    }
    List<Release> releases =
        homes.isEmpty() ? Collections.singletonList(Release.builtIn()) : Release.inAll(homes);
    Side left = Side.of(first, client, releases.get(0));
    Side right = Side.of(other, client, releases.get(releases.size() - 1));
    Differ differ = new Differ(left, right);
    a = left.label;
    b = right.label;
    differences = differ.differences.stream().filter(wanted).collect(toList());
    if (!differ.hidden.isEmpty()) {
      notes.add("Not compared, as a daemon hides them: " + String.join(", ", differ.hidden));
    }
    for (Side side : Arrays.asList(left, right)) {
      if (!side.runsRelease) {
        notes.add(
            String.format(
                "Values are compared as text, as %s does not run %s. Give its home with --home.",
                side.label, side.release));
      }
    }
  }

  /** None means the client in this JVM. */
  private static List<HadoopHome> defaultHomes(String first, @Nullable String second)
      throws IOException {
    String usual = System.getenv().getOrDefault("HADOOP_HOME", "");
    try {
      if (second == null) {
        return ConfDirectory.at(Paths.get(first)).outerHomes();
      }
      return usual.isEmpty()
          ? Collections.emptyList()
          : Collections.singletonList(HadoopHome.at(Paths.get(usual)));
    } catch (CrossfadeException e) {
      throw e.at(second == null ? "with no --home" : "HADOOP_HOME");
    }
  }
}
