package dev.crossfade.checks.diff;

import static java.util.stream.Collectors.toList;

import dev.crossfade.checks.conf.Release;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** How two effective configurations differ. Its fields are what {@code diff --json} prints. */
public final class ConfigurationDiff {
  /** What each side is, for a person. */
  public final String a;

  public final String b;
  public final List<Difference> differences;

  /** What could not be compared in full. */
  public final List<String> notes = new ArrayList<>();

  /**
   * Reads and compares both sides.
   *
   * @param homes the Hadoop that reads each side, one that reads both, or none for this JVM's own
   */
  public ConfigurationDiff(
      DiffSource first, DiffSource second, List<HadoopHome> homes, Predicate<Difference> wanted)
      throws IOException {
    if (homes.isEmpty() && !(first.isDaemon() && second.isDaemon())) {
      notes.add("HDFS's defaults are unknown without --home, so they count as not set.");
    }
    List<Release> releases =
        homes.isEmpty() ? Collections.singletonList(Release.builtIn()) : Release.inAll(homes);
    Side left = first.readWith(releases.get(0));
    Side right = second.readWith(releases.get(releases.size() - 1));
    Differ differ = new Differ(left, right);
    a = left.label;
    b = right.label;
    differences = differ.differences().stream().filter(wanted).collect(toList());
    if (!differ.hidden().isEmpty()) {
      notes.add("Not compared, as a daemon hides them: " + String.join(", ", differ.hidden()));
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
}
