package dev.crossfade.jobs.ramp;

import static java.util.stream.Collectors.joining;

import dev.crossfade.selector.policy.Policy;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** One decision of a ramp. It is a pure function of the state, the evidence and the time. */
public final class Ramp {
  /** How long a step whose time is up waits for more runs. In it, every weekly job has one. */
  private static final Duration PATIENCE = Duration.ofDays(7);

  /** A small cluster has enough runs when each job of the share could have had this many. */
  private static final int RUNS_OF_EACH_JOB = 3;

  private static final String RESUME = " Go on with --resume.";

  private final RampState state;
  private final RampSettings settings;
  private final StepEvidence evidence;
  private final Instant now;
  private final List<Check> checks;
  private final String share;

  private Ramp(RampState state, RampSettings settings, StepEvidence evidence, Instant now) {
    this.state = state;
    this.settings = settings;
    this.evidence = evidence;
    this.now = now;
    checks = evidence.runs() == 0 ? Collections.emptyList() : evidence.checks();
    share = percent(state.share());
  }

  /**
   * Decides on a step, from evidence that has taken every job.
   *
   * @param obstacle why the share must not rise now, whatever the evidence says
   */
  public static RampDecision decide(
      RampState state,
      RampSettings settings,
      StepEvidence evidence,
      Optional<String> obstacle,
      Instant now) {
    Ramp ramp = new Ramp(state, settings, evidence, now);
    RampDecision decision = ramp.decide();
    return obstacle.isPresent()
            && decision.event.isPresent()
            && decision.phase != RampState.Phase.STOPPED
        ? ramp.stay("The share stays at " + ramp.share + ", as " + obstacle.get() + ".")
        : decision;
  }

  private RampDecision decide() {
    switch (state.phase) {
      case NEW:
        return start();
      case RUNNING:
        return onRegression().orElseGet(this::advance);
      case STOPPED:
        return onRegression()
            .filter(decision -> decision.event.equals(Optional.of(RampEvent.STEPPED_BACK)))
            .orElseGet(
                () -> stay("The ramp is stopped at " + share + ": " + state.cause + "." + RESUME));
      case PAUSED:
        return stay("The ramp is paused at " + share + ", as " + state.cause + "." + RESUME);
      case FINISHED:
        return stay(state.runtime + " is the default. Nothing is left to do.");
    }
    throw new AssertionError(state.phase);
  }

  private RampDecision start() {
    Optional<BigDecimal> first =
        state.share().signum() > 0 ? Optional.of(state.share()) : evidence.nextStep();
    return first
        .map(step -> setShare(RampEvent.STARTED, step, "Started at " + percent(step) + "."))
        .orElseGet(
            () ->
                stay(
                    "The ramp has not started, as the last 15 days have no record of a job that"
                        + " the policy could move."));
  }

  private Optional<RampDecision> onRegression() {
    String findings = findings(Check.Outcome.WORSE);
    if (findings.isEmpty()) {
      return Optional.empty();
    }
    if (!settings.stepsBack) {
      return Optional.of(stop(findings));
    }
    BigDecimal lower =
        settings.steps.stream()
            .filter(step -> step.compareTo(state.share()) < 0)
            .reduce(BigDecimal.ZERO, BigDecimal::max);
    return Optional.of(
        setShare(
            RampEvent.STEPPED_BACK,
            lower,
            String.format("Stepped back from %s to %s, as %s.", share, percent(lower), findings)));
  }

  /** Times vary with the hour of the day, so only a whole step can show that they are worse. */
  private String findings(Check.Outcome least) {
    boolean whole = !now.isBefore(state.stepSince.plus(settings.stepTime));
    return checks.stream()
        .filter(check -> check.outcome.compareTo(least) >= 0)
        .filter(check -> whole || check.kind != Check.Kind.TIME)
        .map(Check::finding)
        .collect(joining(", and "));
  }

  private RampDecision advance() {
    boolean last = state.share().compareTo(RampSettings.ALL_JOBS) == 0;
    Instant due =
        Collections.max(
            Arrays.asList(
                state.stepSince.plus(settings.stepTime),
                state.shareSince.plus(last ? settings.finalTime : Duration.ZERO)));
    boolean overdue = now.isAfter(due.plus(PATIENCE));
    long needed =
        overdue
            ? 1
            : Math.max(1, Math.min(settings.minRuns, RUNS_OF_EACH_JOB * evidence.recurringJobs()));
    String runs = evidence.runs() + (evidence.runs() == 1 ? " run" : " runs");
    if (now.isBefore(due)) {
      return stay(
          String.format(
              "Waiting at %s until %s. The step has had %s, and needs %d.",
              share, due.truncatedTo(ChronoUnit.SECONDS), runs, needed));
    }
    if (evidence.runs() < needed) {
      return overdue
          ? stop("no run of this share on " + state.runtime + " was recorded for over a week")
          : stay(
              String.format(
                  "Waiting at %s. The step has had %s, and needs %d.", share, runs, needed));
    }
    // If a further week has not settled a weak doubt, only more jobs can.
    String doubts = findings(overdue ? Check.Outcome.SUSPECT : Check.Outcome.UNCLEAR);
    if (!doubts.isEmpty()) {
      return overdue
          ? stop(doubts + ", even after a further week")
          : stay("Waiting at " + share + " for more runs, as " + doubts + ", which may be chance.");
    }
    return last ? finish(runs) : raise(runs);
  }

  private RampDecision raise(String runs) {
    BigDecimal next = evidence.nextStep().orElse(RampSettings.ALL_JOBS);
    return setShare(
        RampEvent.RAISED,
        next,
        String.format(
            "Raised from %s to %s, after %s with no regression.", share, percent(next), runs));
  }

  private RampDecision finish(String runs) {
    Policy without = state.policy.withPercentage(state.runtime, "0");
    // Rules that an operator has put after the share would come to life without it.
    boolean isLastRule = without.withPercentage(state.runtime, "100").equals(state.policy);
    return publish(
        RampEvent.FINISHED,
        (isLastRule ? without : state.policy).withDefault(state.runtime),
        String.format("Made %s the default, after %s with no regression.", state.runtime, runs));
  }

  private RampDecision stop(String cause) {
    return publish(RampEvent.STOPPED, state.policy, "Stopped at " + share + ", as " + cause + ".");
  }

  private RampDecision setShare(RampEvent event, BigDecimal percent, String message) {
    return publish(
        event, state.policy.withPercentage(state.runtime, percent.toPlainString()), message);
  }

  private RampDecision publish(RampEvent event, Policy policy, String message) {
    return new RampDecision(
        state.runtime, Optional.of(event), event.phase, policy, message, checks);
  }

  private RampDecision stay(String message) {
    return new RampDecision(
        state.runtime, Optional.empty(), state.phase, state.policy, message, checks);
  }

  private static String percent(BigDecimal share) {
    return share.toPlainString() + "%";
  }
}
