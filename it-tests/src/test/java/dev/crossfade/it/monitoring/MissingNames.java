package dev.crossfade.it.monitoring;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;

/** The manual's table of what Hadoop 2's daemons reported, and Hadoop 3's do not. */
final class MissingNames {
  static final List<String> OLD_VERSIONS = List.of("2.7.3", "2.10.2");
  static final List<String> NEW_VERSIONS = List.of("3.3.6", "3.4.1", "3.5.0");
  static final List<String> VERSIONS =
      Stream.concat(OLD_VERSIONS.stream(), NEW_VERSIONS.stream()).toList();

  private static final Path MANUAL = Path.of("../docs/monitoring.md");
  private static final Pattern ROW =
      Pattern.compile("\\| (.+?) \\| `(.+?)` \\| `(.+?)` \\| (.+?) \\| (.+?) \\| .+");

  private MissingNames() {}

  /** Each missing name must have a row, and each row about these daemons a missing name. */
  static void compareWithManual(Map<String, Replies> byVersion, SoftAssertions softly)
      throws IOException {
    String section =
        Files.readString(MANUAL).split("## Names that are gone", -1)[1].split("\n## ", -1)[0];
    List<Row> rows =
        section.lines().map(ROW::matcher).filter(Matcher::matches).map(Row::of).toList();
    for (String older : OLD_VERSIONS) {
      for (String newer : NEW_VERSIONS) {
        Set<String> missing = byVersion.get(older).names();
        softly.assertThat(missing).as("the names of " + older).hasSizeGreaterThan(300);
        missing.removeAll(byVersion.get(newer).names());
        Set<String> unlisted = new TreeSet<>(missing);
        for (Row row : rows) {
          if (row.concerns(older, newer) && byVersion.get(older).has(row.daemon)) {
            softly
                .assertThat(missing)
                .as("%s, from %s to %s", row, older, newer)
                .anyMatch(row::covers);
            unlisted.removeIf(row::covers);
          }
        }
        softly.assertThat(unlisted).as("not listed, from %s to %s", older, newer).isEmpty();
      }
    }
  }

  /** It covers each name that has these parts, such as the fields below an object. */
  private record Row(String daemon, String source, String name, String from, String to) {
    static Row of(Matcher row) {
      return new Row(row.group(1), row.group(2), row.group(3), row.group(4), row.group(5));
    }

    boolean concerns(String older, String newer) {
      return from.contains(lineOf(older)) && to.contains(lineOf(newer));
    }

    private static String lineOf(String version) {
      return version.substring(0, version.lastIndexOf('.'));
    }

    boolean covers(String missing) {
      String prefix = daemon + " " + source;
      return missing.startsWith(prefix) && missing.substring(prefix.length()).contains(name);
    }
  }
}
