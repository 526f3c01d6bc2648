package dev.crossfade.roll.image;

import java.util.Collections;
import java.util.List;

/** The outcome of the check of one NameNode's image. */
public final class ImageCheckResult {
  /** Only {@link #PASSED} is a proof. */
  public enum Verdict {
    PASSED,
    /** A Hadoop could not load, list or save the namespace, or made another one of it. */
    FAILED,
    /** Something else was in the way, such as too little memory. */
    NOT_CHECKED
  }

  /** Whose image it was. */
  public final String source;

  public final Verdict verdict;

  /** What was proved, or the cause of the verdict. */
  public final String reason;

  public final List<Load> loads;

  /** The first paths that differ, each with how. */
  public final List<String> differences;

  ImageCheckResult(
      String source, Verdict verdict, String reason, List<Load> loads, List<String> differences) {
    this.source = source;
    this.verdict = verdict;
    this.reason = reason;
    this.loads = Collections.unmodifiableList(loads);
    this.differences = Collections.unmodifiableList(differences);
  }

  static ImageCheckResult notChecked(Object source, String reason) {
    return new ImageCheckResult(
        source.toString(),
        Verdict.NOT_CHECKED,
        reason,
        Collections.emptyList(),
        Collections.emptyList());
  }

  public boolean passed() {
    return verdict == Verdict.PASSED;
  }

  /** One line that stands by itself. */
  public String summary() {
    return verdict.name().replace('_', ' ') + ": " + source + ": " + reason;
  }
}
