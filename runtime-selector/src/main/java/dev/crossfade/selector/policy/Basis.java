package dev.crossfade.selector.policy;

import java.util.Locale;

/** What decided an application's runtime. One that follows its parent has its parent's basis. */
public enum Basis {
  /** A {@code force} rule. */
  FORCE,
  /** The job's own request. */
  REQUEST,
  /** A hold, which kept the job from the runtime that the policy names. */
  HOLD,
  /** A {@code use} rule or the default. The guard acts on no other application. */
  POLICY,
  /** The job's client is too new for the default. */
  CLIENT,
  /** The Hadoop that the job brings. */
  SHIPPED,
  /** The application began with no pin. */
  UNPINNED,
  /** The pin does not say. */
  UNKNOWN;

  /** A word that this release does not know is {@link #UNKNOWN}. */
  public static Basis named(String word) {
    for (Basis basis : values()) {
      if (basis.name().equalsIgnoreCase(word)) {
        return basis;
      }
    }
    return UNKNOWN;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
