package dev.crossfade.jobs.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Something that blocks the next phase, or that needs an operator's attention. */
public final class Concern {
  /** Alerts and scripts depend on these names. */
  public enum Topic {
    NO_ANSWER(true),
    NO_PLUGIN(true),
    OBSERVE_ONLY(true),
    NO_HADOOP3_RUNTIME(true),
    RUNTIMES_DIFFER(true),
    HADOOP2_DAEMONS(true),
    ROLLING_UPGRADE(true),
    HADOOP2_FORMATS(true),
    HADOOP2_DEFAULT(true),
    HADOOP2_RULES(true),
    HOLDS(true),
    HADOOP2_RUNS(true),
    NO_RUNS(true),
    HADOOP2_RUNTIME(true),
    DEAD_WORKERS(false),
    APPLICATIONS_REFUSED(false),
    POLICY_REFUSED(false),
    POLICY_DIFFERS(false),
    RULES_SKIPPED(false),
    NO_RECORDER(false),
    RECORDS_LATE(false),
    RECORDS_DROPPED(false),
    RECORDS_DAMAGED(false);

    /** If not, it is a warning. */
    public final boolean blocks;

    Topic(boolean blocks) {
      this.blocks = blocks;
    }

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public final Topic id;

  /** How many daemons, rules, jobs or runs it concerns. At least 1. */
  public final long count;

  public final String text;

  Concern(Topic id, long count, String text) {
    this.id = id;
    this.count = count;
    this.text = text;
  }
}
