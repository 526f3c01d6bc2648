package dev.crossfade.roll.journal;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.roll.plan.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a roll stands, by its plan and its events. */
public final class RollState {
  /** The reason of the one pause that is no failure. Journals hold this text. */
  public static final String ASKED_TO_PAUSE = "it was asked to";

  public final RollPlan plan;

  private final List<Event> events = new ArrayList<>();
  private final Map<String, Event> members = new HashMap<>();
  private final Set<String> begun = new HashSet<>();
  private final Set<String> started = new HashSet<>();
  private final Map<String, Event> steps = new HashMap<>();
  private final Map<String, String> pendingReverts = new LinkedHashMap<>();
  private final Map<String, Long> stepMillis = new LinkedHashMap<>();
  private final Map<String, String> logDirectories = new HashMap<>();
  private final Map<String, Mark> puttingBack = new HashMap<>();
  private final Map<String, Event> failedApplications = new LinkedHashMap<>();
  private OptionalDouble usualFailureShare = OptionalDouble.empty();
  private @Nullable Event status;
  private long runningSince;

  public RollState(RollPlan plan) {
    this.plan = plan;
  }

  public void apply(Event event) {
    events.add(event);
    switch (event.type) {
      case RUNNING:
        runningSince = status == null || status.type == Mark.PAUSED ? event.time : runningSince;
        status = event;
        break;
      case PAUSED:
      case FINISHED:
        status = event;
        break;
      case STEP_BEGAN:
      case STEP_DONE:
      case STEP_SKIPPED:
        Event before = steps.put(event.subject, event);
        if (before != null && event.type == Mark.STEP_DONE) {
          stepMillis.put(event.subject, event.time - before.time);
        }
        break;
      case BORROWED:
        pendingReverts.putIfAbsent(event.subject, event.detail);
        break;
      case REPAID:
        pendingReverts.remove(event.subject);
        break;
      case BEGAN:
        begun.add(event.subject);
        members.put(event.subject, event);
        started.remove(event.subject);
        puttingBack.remove(event.subject);
        if (!event.detail.isEmpty()) {
          logDirectories.put(event.subject, event.detail);
        }
        break;
      case STARTED:
        started.add(event.subject);
        members.put(event.subject, event);
        break;
      case PUTTING_BACK:
      case PUT_BACK:
        applyPutBack(event);
        break;
      case BASELINE:
        String[] counts = event.detail.split(" ", 2);
        usualFailureShare =
            OptionalDouble.of(
                Double.parseDouble(counts[0])
                    / Math.max(1, Long.parseLong(counts[counts.length - 1])));
        break;
      case APPLICATION_FAILED:
        failedApplications.put(event.subject, event);
        break;
      case WARNING:
      case LOST:
      case SAMPLE:
        break;
      default:
        members.put(event.subject, event);
    }
  }

  /** One that has failed stays so. A ZKFC that follows its NameNode is no longer done. */
  private void applyPutBack(Event event) {
    started.remove(event.subject);
    puttingBack.put(event.subject, event.type);
    members.merge(event.subject, event, (last, next) -> last.type == Mark.FAILED ? last : next);
    if (event.type == Mark.PUT_BACK) {
      begun.remove(event.subject);
    }
  }

  public List<Event> events() {
    return Collections.unmodifiableList(events);
  }

  public boolean isFinished() {
    return status != null && status.type == Mark.FINISHED;
  }

  /** Why it last paused, if it has not run since. */
  public Optional<String> pause() {
    return Optional.ofNullable(status)
        .filter(last -> last.type == Mark.PAUSED)
        .map(last -> last.detail);
  }

  /** Whether it is paused, and not only because the operator has asked for that. */
  public boolean isPausedOnFailure() {
    return pause()
        .filter(why -> !why.equals(ASKED_TO_PAUSE) || !all(Mark.FAILED).isEmpty())
        .isPresent();
  }

  /** When it began, or was last resumed after a pause. */
  public long runningSince() {
    return runningSince;
  }

  /** The share of the applications that failed in the hour before the roll, once it is known. */
  public OptionalDouble usualFailureShare() {
    return usualFailureShare;
  }

  /** By id, in the order in which the roll learned of them. */
  public Map<String, Event> failedApplications() {
    return Collections.unmodifiableMap(failedApplications);
  }

  /** Empty if it never told. */
  public String logDirectory(RollMember member) {
    return logDirectories.getOrDefault(member.key(), "");
  }

  public boolean is(RollMember member, Mark stage) {
    return latest(member).filter(event -> event.type == stage).isPresent();
  }

  public Optional<Event> latest(RollMember member) {
    return Optional.ofNullable(members.get(member.key()));
  }

  /** Whether its turn has come, so that the roll may have stopped it. */
  public boolean hasBegun(RollMember member) {
    return begun.contains(member.key());
  }

  /** Whether its last attempt came as far as its start, whatever has happened since. */
  public boolean wasStarted(RollMember member) {
    return started.contains(member.key());
  }

  /** Whether its last attempt has failed, or it could not tell its version when the roll began. */
  public boolean isBrokenMaster(RollMember member) {
    boolean hasFailed = hasBegun(member) && (is(member, Mark.RETRYING) || is(member, Mark.FAILED));
    return member.role.isMaster() && (hasFailed || member.version.isEmpty());
  }

  public boolean isBeingPutBack(RollMember member) {
    return puttingBack.get(member.key()) == Mark.PUTTING_BACK;
  }

  public boolean isPutBack(RollMember member) {
    return puttingBack.get(member.key()) == Mark.PUT_BACK;
  }

  public boolean isSettled(RollMember member) {
    return is(member, Mark.DONE) || is(member, Mark.SKIPPED);
  }

  public List<RollMember> all(Mark stage) {
    return plan.members().stream().filter(member -> is(member, stage)).collect(toList());
  }

  /**
   * Those that the roll has touched and not seen healthy since, skipped or not. A ZKFC passes for
   * having its NameNode's version, and so is unsure until both are done.
   */
  public List<RollMember> unsure() {
    List<RollMember> unsure = new ArrayList<>();
    for (Step step : plan.steps) {
      for (RollMember member : step.members) {
        List<RollMember> judged =
            member.role == Role.FAILOVER_CONTROLLER
                ? step.members
                : Collections.singletonList(member);
        if (step.action == Step.Action.RESTART
            && hasBegun(member)
            && !judged.stream().allMatch(each -> is(each, Mark.DONE))) {
          unsure.add(member);
        }
      }
    }
    return unsure;
  }

  /** A step is open again if one of its members has failed. */
  public boolean isOpen(Step step) {
    if (step.action == Step.Action.RESTART) {
      return !step.members.stream().allMatch(this::isSettled);
    }
    Event last = steps.get(String.valueOf(step.number));
    return last == null || last.type == Mark.STEP_BEGAN;
  }

  public List<Step> openSteps() {
    return plan.steps.stream().filter(this::isOpen).collect(toList());
  }

  /** The changes yet to be undone, each with the former value. */
  public Map<String, String> pendingReverts() {
    return new LinkedHashMap<>(pendingReverts);
  }

  /** Steps take what those of their phase have taken, or else the guess for a restart. */
  public Duration timeLeft(Duration restart) {
    Map<String, LongSummaryStatistics> taken = new HashMap<>();
    for (Step step : plan.steps) {
      Long millis = stepMillis.get(String.valueOf(step.number));
      if (millis != null) {
        taken.computeIfAbsent(kindOf(step), first -> new LongSummaryStatistics()).accept(millis);
      }
    }
    long left = 0;
    for (Step step : openSteps()) {
      LongSummaryStatistics alike = taken.get(kindOf(step));
      long guess = step.action == Step.Action.CHECK ? 0 : restart.toMillis();
      left += alike == null ? guess : (long) alike.getAverage();
    }
    return Duration.ofMillis(left);
  }

  private static String kindOf(Step step) {
    boolean workers = !step.members.isEmpty() && step.members.get(0).role.isWorker();
    return step.action + " " + (workers ? "" : step.phase);
  }
}
