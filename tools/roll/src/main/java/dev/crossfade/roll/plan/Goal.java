package dev.crossfade.roll.plan;

import java.util.Locale;

/** Why daemons are restarted. Commands see it as {@code $goal}. */
public enum Goal {
  UPGRADE,
  DOWNGRADE,
  /** On the version that each has, as to install or remove Crossfade. */
  RESTART,
  COMMIT,
  /** Only the client hosts. */
  CLIENTS;

  @com.fasterxml.jackson.annotation.JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
