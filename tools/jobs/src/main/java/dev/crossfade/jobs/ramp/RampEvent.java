package dev.crossfade.jobs.ramp;

import dev.crossfade.selector.state.PolicyRevision;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** What a ramp did in a revision. The revision's reason says so, as {@code ramp RUNTIME EVENT:}. */
public enum RampEvent {
  STARTED(RampState.Phase.RUNNING),
  RAISED(RampState.Phase.RUNNING),
  STEPPED_BACK(RampState.Phase.STOPPED),
  STOPPED(RampState.Phase.STOPPED),
  FINISHED(RampState.Phase.FINISHED);

  /** Where it leaves the ramp. */
  final RampState.Phase phase;

  RampEvent(RampState.Phase phase) {
    this.phase = phase;
  }

  /** Empty if the ramp to this runtime has not published the revision. */
  static Optional<RampEvent> in(PolicyRevision revision, String runtime) {
    String reason = revision.note().reason;
    return Arrays.stream(values())
        .filter(event -> reason.startsWith(event.prefix(runtime)))
        .findFirst();
  }

  String prefix(String runtime) {
    return "ramp " + runtime + " " + this + ": ";
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
