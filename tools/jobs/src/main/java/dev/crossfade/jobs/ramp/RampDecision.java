package dev.crossfade.jobs.ramp;

import dev.crossfade.selector.policy.Policy;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** What a ramp does now, and why. */
public final class RampDecision {
  /** Empty if nothing is to be published. */
  public final Optional<RampEvent> event;

  /** This and the next two are as they are afterwards. */
  public final RampState.Phase phase;

  public final Policy policy;

  /** In percent. It is 100 once the runtime is the default. */
  public final BigDecimal share;

  /** One or two sentences, which name no job. */
  public final String message;

  /** Empty if no step was judged. */
  public final List<Check> checks;

  private final String runtime;

  RampDecision(
      String runtime,
      Optional<RampEvent> event,
      RampState.Phase phase,
      Policy policy,
      String message,
      List<Check> checks) {
    this.runtime = runtime;
    this.event = event;
    this.phase = phase;
    this.policy = policy;
    this.share = shareIn(policy, runtime);
    this.message = message;
    this.checks = checks;
  }

  static BigDecimal shareIn(Policy policy, String runtime) {
    return policy.defaultRuntime().equals(runtime)
        ? RampSettings.ALL_JOBS
        : policy.percentageOf(runtime);
  }

  /** The reason with which the policy must be published, for the ramp to know its revision. */
  public String reason() {
    return event.map(present -> present.prefix(runtime)).orElse("") + message;
  }
}
