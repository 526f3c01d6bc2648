package dev.crossfade.selector.state;

import java.io.IOException;
import java.util.Locale;
import org.apache.hadoop.fs.Path;

/**
 * The revisions of which a ramp has told the operator's hook, as empty files in {@code ramp}. If
 * they are lost, the hook is only told again.
 */
public final class RampNotices {
  private final StateDirectory state;
  private final Path directory;

  public RampNotices(StateDirectory state) {
    this.state = state;
    this.directory = new Path(state.root(), "ramp");
  }

  public boolean has(PolicyRevision revision) throws IOException {
    return state.files().util().exists(pathOf(revision));
  }

  public void add(PolicyRevision revision) throws IOException {
    state.publish(state.draftOf(directory, new byte[0]), pathOf(revision));
  }

  /** Numbers begin again after a loss of the policy, so the name also has a hash of the text. */
  private Path pathOf(PolicyRevision revision) {
    return new Path(
        directory,
        String.format(Locale.ROOT, "v1,told,%d,%x", revision.number, revision.text.hashCode()));
  }
}
