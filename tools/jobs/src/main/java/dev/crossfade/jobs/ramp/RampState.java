package dev.crossfade.jobs.ramp;

import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.state.PolicyRevision;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Where a ramp stands. It follows from the policy's history alone. */
public final class RampState {
  /** What a ramp may do. */
  public enum Phase {
    NEW,
    RUNNING,
    /** It has stopped itself. It may still step back. */
    STOPPED,
    /** An operator has taken over. It changes nothing. */
    PAUSED,
    FINISHED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  final String runtime;
  final Policy policy;
  Phase phase = Phase.NEW;

  /** Why it is stopped or paused. */
  String cause = "";

  /** When the share got its value. */
  Instant shareSince;

  /** When the step began. Any change of the rules begins it anew, as it may move other jobs. */
  Instant stepSince;

  /**
   * Replays the revisions since the ramp last published one.
   *
   * @param policy the one in force
   * @param history newest first, from the revision in force back to at least the ramp's last one
   */
  public RampState(String runtime, Policy policy, List<PolicyRevision> history, Instant now) {
    this.runtime = runtime;
    this.policy = policy;
    shareSince = now;
    stepSince = now;
    replay(history);
    if (policy.defaultRuntime().equals(runtime)) {
      phase = Phase.FINISHED;
    }
  }

  private void replay(List<PolicyRevision> history) {
    for (int i = 0; i < history.size(); i++) {
      PolicyRevision revision = history.get(i);
      Optional<RampEvent> event = RampEvent.in(revision, runtime);
      if (event.isPresent()) {
        begin(event.get(), revision);
        for (int later = i - 1; later >= 0 && phase != Phase.PAUSED; later--) {
          followOperator(history.get(later + 1), history.get(later));
        }
        return;
      }
      long before = i + 1 < history.size() ? history.get(i + 1).number() : 0;
      if (before != revision.number() - 1) {
        // The ramp may have stopped there.
        pause("the policy's history lacks revision " + (revision.number() - 1));
        return;
      }
    }
  }

  private void begin(RampEvent event, PolicyRevision revision) {
    shareSince = revision.time();
    stepSince = revision.time();
    phase = event.phase;
    cause = "revision " + revision.number() + " says '" + revision.note().reason + "'";
  }

  private void followOperator(PolicyRevision earlier, PolicyRevision later) {
    String author = later.note().author.isEmpty() ? "someone" : later.note().author;
    String where = " in revision " + later.number();
    if (!later.policy().isPresent() || !earlier.policy().isPresent()) {
      pause(author + " withdrew the policy" + where);
      return;
    }
    Policy before = earlier.policy().get();
    Policy after = later.policy().get();
    int shareChange = after.percentageOf(runtime).compareTo(before.percentageOf(runtime));
    if (!after.defaultRuntime().equals(before.defaultRuntime())) {
      pause(author + " changed the default" + where);
    } else if (shareChange < 0 || (shareChange > 0 && phase == Phase.STOPPED)) {
      pause(author + (shareChange < 0 ? " lowered" : " raised") + " the share" + where);
    } else if (!after.equals(before)) {
      stepSince = later.time();
      shareSince = shareChange > 0 ? later.time() : shareSince;
    }
  }

  private void pause(String why) {
    phase = Phase.PAUSED;
    cause = why;
  }

  /** Lets a stopped or paused ramp start again, from the share that is in force. */
  public RampState resume(Instant now) {
    if (phase == Phase.STOPPED || phase == Phase.PAUSED) {
      phase = Phase.NEW;
      shareSince = now;
      stepSince = now;
    }
    return this;
  }

  public Phase phase() {
    return phase;
  }

  /** In percent. */
  public BigDecimal share() {
    return policy.percentageOf(runtime);
  }

  public Instant stepSince() {
    return stepSince;
  }

  /** Whether the next decision depends on the records. */
  public boolean needsEvidence() {
    return phase != Phase.PAUSED && phase != Phase.FINISHED;
  }
}
