package dev.crossfade.roll.run;

import dev.crossfade.roll.journal.Event.Mark;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** The changes that a roll makes to the cluster for a time, as its journal lists them. */
final class TemporaryChanges implements ClusterAdmin.UndoLog {
  private final ClusterAdmin admin;
  private final Recorder recorder;

  TemporaryChanges(ClusterAdmin admin, Recorder recorder) {
    this.admin = admin;
    this.recorder = recorder;
  }

  @Override
  public void record(String subject, String formerValue) {
    recorder.record(Mark.BORROWED, subject, formerValue);
  }

  /** Ends the roll's own safe mode, which the journal tells from an operator's. */
  void leaveSafeMode() throws IOException {
    revert(SAFE_MODE);
  }

  void revertAll() throws IOException {
    revert("");
  }

  /** One that fails keeps no other from being reverted. */
  private void revert(String prefix) throws IOException {
    Optional<String> failure = Optional.empty();
    for (Map.Entry<String, String> change : recorder.state.pendingReverts().entrySet()) {
      String subject = change.getKey();
      if (subject.startsWith(prefix)) {
        Optional<String> problem = Reasons.attempt(() -> admin.revert(subject, change.getValue()));
        if (problem.isPresent()) {
          failure = Optional.of(subject + ": " + problem.get());
        } else {
          recorder.record(Mark.REPAID, subject, "");
        }
      }
    }
    Reasons.require(!failure.isPresent(), failure.orElse(""));
  }
}
