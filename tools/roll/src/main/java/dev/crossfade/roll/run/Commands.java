package dev.crossfade.roll.run;

import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import java.io.IOException;
import java.util.Optional;

/** The operator's own commands. */
public interface Commands {
  String STOP = "stop";
  String SWITCH = "switch";
  String START = "start";
  String STATUS = "status";
  String DRAIN = "drain";
  String RESTART = "restart";
  String PROBE = "probe";
  String CHECK_IMAGE = "check-image";

  boolean has(String verb, RollMember member);

  /** Returns at once. A command that the file leaves out succeeds, unless it has a default. */
  Running begin(String verb, RollMember member, Target target) throws IOException;

  Running beginCheck(String phase) throws IOException;

  /** A command under way. */
  interface Running {
    boolean isOver();

    /** Once it is over. */
    int exitCode();

    /** Once it is over, the last line of its output that names an error, or else the last line. */
    Optional<String> lastError() throws IOException;

    /** Once it is over, why it failed, if it did. */
    default Optional<String> failure() throws IOException {
      return exitCode() == 0
          ? Optional.empty()
          : Optional.of(
              "exited with " + exitCode() + lastError().map(line -> ": " + line).orElse(""));
    }

    /** Ends it, with all that it has started. */
    void abort() throws IOException;
  }
}
