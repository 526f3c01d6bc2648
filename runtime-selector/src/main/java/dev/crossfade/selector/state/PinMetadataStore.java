package dev.crossfade.selector.state;

import dev.crossfade.selector.runtime.HadoopRuntime;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** Keeps {@link PinMetadata} among the pins, so that it is lost whenever they all are. */
public final class PinMetadataStore {
  private static final Duration CONFIRMATION_PERIOD = Duration.ofMinutes(10);

  /** By then no node has the setting any more. */
  private static final Duration UNCONFIRMED_LIFETIME = Duration.ofHours(1);

  private final StateDirectory state;
  private final Path directory;

  public PinMetadataStore(StateDirectory state) {
    this.state = state;
    this.directory = new Path(state.root(), PinStore.DIRECTORY + "/_metadata");
  }

  /** Takes one NameNode call. */
  public PinMetadata read() throws IOException {
    return new PinMetadata(state.list(directory));
  }

  /**
   * Writes back the generations that a node remembers, and begins a later one unless another node
   * has. A node that remembers none begins the first.
   */
  public PinMetadata restore(PinMetadata found, NavigableSet<Long> remembered) throws IOException {
    long latest = remembered.isEmpty() ? 0 : remembered.last();
    String next = PinMetadata.GENERATION + Math.max(System.currentTimeMillis(), latest + 1);
    if (found.generations().isEmpty()) {
      // Racing nodes must begin one generation, as two would look like a loss.
      if (!state.createWith(directory, next) && read().generations().isEmpty()) {
        state.mkdirs(new Path(directory, next));
      }
    } else if (found.generations().higher(latest) == null) {
      state.mkdirs(new Path(directory, next));
    }
    for (long generation : remembered) {
      state.mkdirs(new Path(directory, PinMetadata.GENERATION + generation));
    }
    return read();
  }

  /**
   * Records a node's {@code crossfade.unpinned-runtime}, which is empty for {@code fail}. Says
   * whether that took a write, which about one node of the cluster makes in ten minutes.
   */
  public boolean confirmUnpinned(PinMetadata found, Optional<HadoopRuntime> runtime)
      throws IOException {
    String own = PinMetadata.unpinnedName(runtime);
    Long confirmed = found.unpinned.get(own);
    if (confirmed == null) {
      state.mkdirs(new Path(directory, own));
    } else if (StateDirectory.isOlder(confirmed, CONFIRMATION_PERIOD)) {
      state.files().setTimes(new Path(directory, own), System.currentTimeMillis(), -1);
    } else {
      return false;
    }
    for (Map.Entry<String, Long> other : found.unpinned.entrySet()) {
      if (!other.getKey().equals(own)
          && StateDirectory.isOlder(other.getValue(), UNCONFIRMED_LIFETIME)) {
        state.files().delete(new Path(directory, other.getKey()), true);
      }
    }
    return true;
  }
}
