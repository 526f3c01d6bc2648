package dev.crossfade.selector.policy;

import java.util.Collections;
import java.util.List;

/** A decision, and the rules and holds that did not make it. */
public final class Explanation {
  /** Something that might have decided. */
  public static final class Skipped {
    /** A rule, a hold, or a description. */
    final Object subject;

    /** Whether it concerns the application, unlike a rule whose conditions are not met. */
    public final boolean concernsIt;

    public final String why;

    Skipped(Object subject, boolean concernsIt, String why) {
      this.subject = subject;
      this.concernsIt = concernsIt;
      this.why = why;
    }

    @Override
    public String toString() {
      return subject + ": " + why;
    }
  }

  public final Decision decision;

  /** In the order in which they were considered. */
  public final List<Skipped> skipped;

  Explanation(Decision decision, List<Skipped> skipped) {
    this.decision = decision;
    this.skipped = Collections.unmodifiableList(skipped);
  }
}
