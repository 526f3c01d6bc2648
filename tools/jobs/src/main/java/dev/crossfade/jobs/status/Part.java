package dev.crossfade.jobs.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A source of the status. Each may fail without the others. */
public enum Part {
  HDFS("HDFS"),
  YARN("YARN"),
  POLICY("The policy"),
  RECORDS("The records");

  /** For the start of a line. */
  public final String title;

  Part(String title) {
    this.title = title;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
