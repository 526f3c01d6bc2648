package dev.crossfade.selector.runtime;

import java.util.Optional;
import java.util.StringJoiner;

/** The release lines of Hadoop on which Crossfade is tested, oldest first. */
public enum ReleaseLine {
  V2_7,
  V2_10,
  V3_3,
  V3_4,
  V3_5;

  /** The line of a version such as {@code 3.3.6}, if it is one of these. */
  public static Optional<ReleaseLine> of(String version) {
    String name = nameOf(version);
    for (ReleaseLine line : values()) {
      if (line.toString().equals(name)) {
        return Optional.of(line);
      }
    }
    return Optional.empty();
  }

  /** The first two numbers of any version: {@code 3.1} for {@code 3.1.1.7.1.9.0-387}. */
  public static String nameOf(String version) {
    return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
  }

  /** For messages: {@code 2.7, 2.10, 3.3}. */
  public static String join(Iterable<ReleaseLine> lines) {
    StringJoiner names = new StringJoiner(", ");
    for (ReleaseLine line : lines) {
      names.add(line.toString());
    }
    return names.toString();
  }

  @Override
  public String toString() {
    return name().substring(1).replace('_', '.');
  }
}
