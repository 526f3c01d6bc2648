package dev.crossfade.roll.journal;

import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Step;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Leaves steps or hosts out of the latest roll, by adding to its journal. */
public final class Skips {
  private Skips() {}

  /** Each word is a step's number, a host with or without a port, or {@code all}. */
  @SuppressWarnings("try") // The lock is held, and not used.
  public static void record(RollDirectory directory, List<String> words) throws IOException {
    try (Closeable lock = directory.lock();
        Journal journal = directory.reopen()) {
      List<Event> events = new ArrayList<>();
      for (String word : words) {
        List<Event> meant = eventsFor(word, journal.state());
        if (meant.isEmpty()) {
          throw new CrossfadeException(
              Printable.quote(word) + " is no open step or host of this roll");
        }
        events.addAll(meant);
      }
      for (Event event : events) {
        journal.append(event);
      }
    }
  }

  private static List<Event> eventsFor(String word, RollState state) {
    long now = System.currentTimeMillis();
    List<Event> events = new ArrayList<>();
    for (Step step : state.openSteps()) {
      boolean whole = word.equals("all") || word.equals(String.valueOf(step.number));
      if (whole) {
        events.add(new Event(now, Event.Mark.STEP_SKIPPED, String.valueOf(step.number), ""));
      }
      for (RollMember member : step.members) {
        if (step.action == Step.Action.RESTART
            && !state.isSettled(member)
            && (whole || member.isCalled(word))) {
          events.add(new Event(now, Event.Mark.SKIPPED, member.key(), ""));
        }
      }
    }
    if (events.isEmpty() && !state.isFinished()) {
      // The roll watches a master that it has restarted, and would pause for one that is gone.
      state.all(Event.Mark.DONE).stream()
          .filter(member -> member.role.isMaster() && member.isCalled(word))
          .forEach(member -> events.add(new Event(now, Event.Mark.SKIPPED, member.key(), "")));
    }
    return events;
  }
}
