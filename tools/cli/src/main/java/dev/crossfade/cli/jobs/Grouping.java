package dev.crossfade.cli.jobs;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** What a row stands for, and the fields that it has before the figures of each runtime. */
enum Grouping {
  JOB("verdict", "user", "name", "lastApplication", "queue", "team", "key"),
  USER("user", "regressed", "held", "slower", "notYetTried", "moved"),
  QUEUE("queue", "regressed", "held", "slower", "notYetTried", "moved"),
  TEAM("team", "regressed", "held", "slower", "notYetTried", "moved"),
  DAY("day"),
  CAUSE("class", "message", "lastApplication");

  @SuppressWarnings("ImmutableEnumChecker") // It is unmodifiable.
  final List<String> fields;

  Grouping(String... fields) {
    this.fields = Collections.unmodifiableList(Arrays.asList(fields));
  }

  /** Whether its rows need a verdict on each job. */
  boolean judgesJobs() {
    return this != DAY && this != CAUSE;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
