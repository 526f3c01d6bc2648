package dev.crossfade.roll.run;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.message.Listing;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.run.ClusterAdmin.FinishedApplication;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes each application that fails during a roll into the journal, and compares the share that
 * has failed in the last hour with that of the hour before the roll.
 */
final class ApplicationWatch {
  private static final long HOUR = Duration.ofHours(1).toMillis();

  /** An application is listed only some time after its finish, and clocks differ. */
  private static final long OVERLAP_MILLIS = 60_000;

  private static final int IDS_SHOWN = 5;

  private final ClusterAdmin admin;
  private final Recorder recorder;
  private final RollState state;
  private final Ticker ticker;
  private final Map<String, FinishedApplication> lastHour = new LinkedHashMap<>();
  private long lastAsked;
  private boolean isUnknown;

  ApplicationWatch(ClusterAdmin admin, Recorder recorder, RollState state, Ticker ticker) {
    this.admin = admin;
    this.recorder = recorder;
    this.state = state;
    this.ticker = ticker;
  }

  /** Asks only for those that have finished since the last call. */
  void update() throws IOException {
    long start = state.events().get(0).time;
    if (!state.usualFailureShare().isPresent()) {
      List<FinishedApplication> before = admin.finishedApplications(start - HOUR, start);
      recorder.record(Mark.BASELINE, "", failedOf(before).size() + " " + before.size());
    }
    long now = ticker.millis();
    long from = Math.max(start + 1, Math.max(now - HOUR, lastAsked - OVERLAP_MILLIS));
    for (FinishedApplication application : admin.finishedApplications(from, Long.MAX_VALUE)) {
      lastHour.put(application.id, application);
      if (application.hasFailed && !state.failedApplications().containsKey(application.id)) {
        recorder.record(Mark.APPLICATION_FAILED, application.id, application.description);
      }
    }
    lastAsked = now;
    lastHour.values().removeIf(application -> application.finishTime < now - HOUR);
  }

  /** A downgrade is the remedy for failing applications, and so never pauses for them. */
  void pauseIfFailing(int allowed) throws Pause {
    if (state.plan.goal == Goal.DOWNGRADE) {
      return;
    }
    Optional<String> problem = Reasons.attempt(this::update);
    if (problem.isPresent() && !isUnknown) {
      recorder.record(Mark.WARNING, "", "failed applications cannot be counted: " + problem.get());
    }
    isUnknown = problem.isPresent();
    // To resume after a pause is to accept the failures up to then.
    List<FinishedApplication> finished =
        lastHour.values().stream()
            .filter(application -> application.finishTime >= state.runningSince())
            .collect(toList());
    List<String> failed = failedOf(finished);
    double usual = state.usualFailureShare().orElse(0);
    if (failed.size() > 2 * usual * finished.size() + allowed) {
      throw new Pause(
          failed.size()
              + " of the last "
              + finished.size()
              + " applications have failed, against "
              + Math.round(100 * usual)
              + "% in the hour before the roll: "
              + Listing.some(failed, IDS_SHOWN)
              + ". The report lists them. If the roll is not the cause, resume");
    }
  }

  private static List<String> failedOf(List<FinishedApplication> applications) {
    return applications.stream()
        .filter(application -> application.hasFailed)
        .map(application -> application.id)
        .collect(toList());
  }
}
