package dev.crossfade.roll.journal;

import static java.util.stream.Collectors.toList;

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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a roll stands, by its plan and its events. */
public final class RollState {
  public final RollPlan plan;

  private final List<Event> events = new ArrayList<>();
  private final Map<String, Event> members = new HashMap<>();
  private final Set<String> begun = new HashSet<>();
  private final Map<String, Event> steps = new HashMap<>();
  private final Map<String, String> pendingReverts = new LinkedHashMap<>();
  private final Map<String, Long> stepMillis = new LinkedHashMap<>();
  private @Nullable Event status;

  public RollState(RollPlan plan) {
    this.plan = plan;
  }

  public void apply(Event event) {
    events.add(event);
    switch (event.type) {
      case RUNNING:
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
        break;
      case LOST:
      case SAMPLE:
        break;
      default:
        members.put(event.subject, event);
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

  public boolean isSettled(RollMember member) {
    return is(member, Mark.DONE) || is(member, Mark.SKIPPED);
  }

  public List<RollMember> all(Mark stage) {
    return plan.members().stream().filter(member -> is(member, stage)).collect(toList());
  }

  /** Those that the roll has touched and not seen healthy since, skipped or not. */
  public List<RollMember> unsure() {
    return plan.members().stream()
        .filter(member -> hasBegun(member) && !is(member, Mark.DONE))
        .collect(toList());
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
