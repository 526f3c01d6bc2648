package dev.crossfade.checks.doctor;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The step of an upgrade at which a fault shows. */
public enum Phase {
  /** The restarts that add the plugin and the agent. */
  INSTALL,
  /** The restarts onto Hadoop 3. */
  ROLL,
  /** The restarts back onto Hadoop 2. */
  DOWNGRADE,
  /** The move of applications and clients. */
  SWITCH,
  /** The restarts with {@code crossfade.formats=hadoop3}. */
  COMMIT;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
