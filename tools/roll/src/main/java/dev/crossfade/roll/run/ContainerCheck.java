package dev.crossfade.roll.run;

import dev.crossfade.roll.plan.RollMember;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;

/** Finds out whether NodeManagers that have just been restarted can run a container. */
public interface ContainerCheck extends AutoCloseable {
  /** Takes the next step for these nodes without waiting, and has a result for each. */
  Map<RollMember, Result> poll(Collection<RollMember> nodes) throws IOException;

  @Override
  void close();

  /** What is known of one node. */
  enum Outcome {
    RAN,
    FAILED,
    /** It has been given a container, and none has succeeded so far. */
    UNDECIDED,
    /** It has been given no container so far, which is not its fault. */
    NONE_YET,
    /** The same, and the scheduler gives none to any node. */
    NONE_TO_COME
  }

  /** An outcome with its reason. */
  final class Result {
    public final Outcome outcome;
    public final String reason;

    public Result(Outcome outcome, String reason) {
      this.outcome = outcome;
      this.reason = reason;
    }
  }
}
