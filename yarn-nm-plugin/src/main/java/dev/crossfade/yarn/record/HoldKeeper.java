package dev.crossfade.yarn.record;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.guard.Guard;
import dev.crossfade.selector.policy.Hold;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.state.HoldStore;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes what the guard decides, and writes back holds that were lost. */
final class HoldKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(HoldKeeper.class);

  private final boolean guardOff;
  private HoldStore.Reading known = HoldStore.Reading.NONE;

  HoldKeeper(boolean guardOff) {
    this.guardOff = guardOff;
  }

  /**
   * To be called before the runs are recorded, so that a node which takes over repeats it. A
   * failure does not keep them from being recorded, and the job's next failure holds it.
   */
  void review(List<ApplicationRecord> runs, Guard guard, HoldStore store) {
    try {
      known =
          store.update(known, holds -> guardOff ? holds : logged(holds, guard.review(runs, holds)));
    } catch (IOException | CrossfadeException e) {
      LOG.error("Cannot update the holds: {}", e.toString());
    }
  }

  private static Holds logged(Holds before, Holds after) {
    forEachOnlyIn(
        after,
        before,
        hold ->
            LOG.warn(
                "Holding the job '{}' of {} on {}, as {} has failed",
                hold.name,
                hold.user,
                hold.runtime,
                hold.application));
    forEachOnlyIn(
        before,
        after,
        hold ->
            LOG.info(
                "No longer holding the job '{}' of {} on {}", hold.name, hold.user, hold.runtime));
    return after;
  }

  private static void forEachOnlyIn(Holds holds, Holds others, Consumer<Hold> action) {
    if (holds != others) {
      Set<Hold> shared = new HashSet<>(others.all());
      holds.all().stream().filter(hold -> !shared.contains(hold)).forEach(action);
    }
  }
}
