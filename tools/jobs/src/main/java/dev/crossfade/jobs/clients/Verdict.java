package dev.crossfade.jobs.clients;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a version means for the retirement of Hadoop 2, the most pressing first. */
public enum Verdict {
  MUST_MOVE,
  UNKNOWN,
  READY;

  private static final Pattern LINE = Pattern.compile("(\\d{1,4})\\.");

  static Verdict of(String version) {
    Matcher line = LINE.matcher(version);
    if (!line.lookingAt()) {
      return UNKNOWN;
    }
    return Integer.parseInt(line.group(1)) < 3 ? MUST_MOVE : READY;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
