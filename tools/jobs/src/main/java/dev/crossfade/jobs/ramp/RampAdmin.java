package dev.crossfade.jobs.ramp;

import dev.crossfade.jobs.history.JobRecords;
import dev.crossfade.jobs.history.RecordFilter;
import dev.crossfade.jobs.history.RecurringJobs;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.state.HoldStore;
import dev.crossfade.selector.state.PolicyRevision;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.RampNotices;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Takes one step of a cluster's ramp. Its only change is one new revision of the policy, which must
 * follow the one that it decided on. So it can be killed at any point, and run twice at once.
 */
public final class RampAdmin {
  private static final int HISTORY_PAGE = 20;

  /** A decision, and the revision that it was made on. */
  public static final class Proposal {
    public final RampDecision decision;

    /** Whether a damaged file or a failed hook needs the operator. */
    public final boolean obstructed;

    private final PublishedPolicy base;

    private Proposal(RampDecision decision, boolean obstructed, PublishedPolicy base) {
      this.decision = decision;
      this.obstructed = obstructed;
      this.base = base;
    }
  }

  private final PolicyAdmin policies;
  private final String runtime;
  private final RampSettings settings;
  private final Consumer<String> warnings;
  private boolean hookFailed;

  public RampAdmin(
      PolicyAdmin policies, String runtime, RampSettings settings, Consumer<String> warnings) {
    this.policies = policies;
    this.runtime = policies.requireRuntime(runtime);
    this.settings = settings;
    this.warnings = warnings;
  }

  /** Decides, and publishes the decision. */
  public RampDecision step() throws IOException {
    while (true) {
      Proposal proposal = propose(false, Instant.now());
      if (!proposal.decision.event.isPresent() || publish(proposal).isPresent()) {
        return proposal.decision;
      }
    }
  }

  /**
   * Decides, and changes nothing.
   *
   * @param resume whether a stopped or paused ramp is to go on
   */
  public Proposal propose(boolean resume, Instant now) throws IOException {
    PublishedPolicy base = policies.published(warnings);
    if (!base.refusals().isEmpty()) {
      throw new CrossfadeException(
          "the policy's newest revision is refused, and the ramp would replace it. Correct it with"
              + " 'crossfade policy set'");
    }
    RampState state =
        new RampState(runtime, policies.inForce(base), historyFrom(base.revision()), now);
    if (resume) {
      state.resume(now);
    }
    List<String> damaged = new ArrayList<>();
    StepEvidence evidence = evidenceFor(state, damaged::add);
    damaged.forEach(warnings);
    Optional<String> obstacle =
        damaged.isEmpty()
            ? Optional.of("the hook has failed").filter(text -> hookFailed)
            : Optional.of("a file of records is damaged. Repair or delete it");
    return new Proposal(
        Ramp.decide(state, settings, evidence, obstacle, now), obstacle.isPresent(), base);
  }

  private StepEvidence evidenceFor(RampState state, Consumer<String> damaged) throws IOException {
    if (!state.needsEvidence()) {
      return new StepEvidence(state, settings, Holds.NONE);
    }
    RecordFilter filter =
        RecordFilter.ALL
            .since(StepEvidence.firstNeeded(state))
            .where((run, line) -> StepEvidence.needs(run, state));
    try (RecurringJobs jobs = new RecurringJobs(state.stepSince)) {
      new JobRecords(policies.state()).scan(filter, damaged, jobs);
      // Afterwards, as a hold is stored before the record of the run that led to it.
      StepEvidence evidence =
          new StepEvidence(state, settings, new HoldStore(policies.state()).read());
      jobs.forEach(evidence::add);
      return evidence;
    }
  }

  /** Returns the new revision, or nothing if someone else was quicker. */
  public Optional<Long> publish(Proposal proposal) throws IOException {
    RampDecision decision = proposal.decision;
    try {
      return Optional.of(
          policies.publish(Optional.of(decision.policy), proposal.base, decision.reason()));
    } catch (CrossfadeException e) {
      if (policies.published(warnings).revision() == proposal.base.revision()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /**
   * Calls the hook for each of the ramp's revisions of which it has not been told, oldest first.
   * Until that has succeeded, no proposal raises the share. Says whether it did succeed.
   */
  public boolean tellHook(String command) throws IOException, InterruptedException {
    RampNotices notices = new RampNotices(policies.state());
    for (PolicyRevision revision : untold(notices)) {
      Optional<String> failure =
          new RampHook(command).tell(runtime, RampEvent.in(revision, runtime).get(), revision);
      if (failure.isPresent()) {
        warnings.accept(
            String.format(
                "crossfade: the hook for revision %d %s. The next call tries it again",
                revision.number(), failure.get()));
        hookFailed = true;
        return false;
      }
      notices.add(revision);
    }
    hookFailed = false;
    return true;
  }

  private Deque<PolicyRevision> untold(RampNotices notices) throws IOException {
    Deque<PolicyRevision> untold = new ArrayDeque<>();
    long from = Long.MAX_VALUE;
    while (true) {
      List<PolicyRevision> history = historyFrom(from);
      Optional<PolicyRevision> own = history.stream().filter(this::isOwn).findFirst();
      if (!own.isPresent() || notices.has(own.get())) {
        return untold;
      }
      untold.addFirst(own.get());
      from = own.get().number() - 1;
    }
  }

  /** The revisions from a number downwards, to at least the first that is the ramp's own. */
  private List<PolicyRevision> historyFrom(long number) throws IOException {
    List<PolicyRevision> history = new ArrayList<>();
    for (long from = number; from > 0; from = history.get(history.size() - 1).number() - 1) {
      List<PolicyRevision> page = policies.history(from, HISTORY_PAGE, warnings);
      history.addAll(page);
      if (page.isEmpty() || page.stream().anyMatch(this::isOwn)) {
        break;
      }
    }
    return history;
  }

  private boolean isOwn(PolicyRevision revision) {
    return RampEvent.in(revision, runtime).isPresent();
  }
}
