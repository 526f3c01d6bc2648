package dev.crossfade.selector.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * A copy of each revision, under {@code policy/history}. Nodes list {@code policy} all the time, so
 * that directory keeps only a few.
 */
public final class PolicyHistory {
  private static final int KEPT_REVISIONS = 1_000;

  private final StateDirectory state;
  private final Path policies;
  private final Path directory;

  public PolicyHistory(StateDirectory state) {
    this.state = state;
    this.policies = new Path(state.root(), PolicyStore.DIRECTORY);
    this.directory = new Path(policies, "history");
  }

  /**
   * Reads revisions, newest first. They may name any runtime.
   *
   * @param from the highest number that is wanted
   * @param unreadable is told of each file that is not a revision
   */
  public List<PolicyRevision> read(long from, int most, Consumer<String> unreadable)
      throws IOException {
    NavigableMap<Long, FileStatus> files = filesIn(policies);
    // Any higher numbers are from before a loss.
    files.putAll(filesIn(directory).headMap(files.isEmpty() ? 0 : files.lastKey(), true));
    List<PolicyRevision> revisions = new ArrayList<>();
    for (Map.Entry<Long, FileStatus> entry : files.headMap(from, true).descendingMap().entrySet()) {
      if (revisions.size() == most) {
        break;
      }
      FileStatus file = entry.getValue();
      try (InputStream in = state.files().open(file.getPath())) {
        revisions.add(PolicyRevision.read(entry.getKey(), file.getModificationTime(), in));
      } catch (CrossfadeException e) {
        unreadable.accept(file.getPath() + ": " + e.getMessage());
      }
    }
    return revisions;
  }

  /** Also removes the oldest copies, and those from before a loss that this number reuses. */
  void add(long number, String text) throws IOException {
    NavigableMap<Long, FileStatus> copies = filesIn(directory);
    List<FileStatus> obsolete =
        new ArrayList<>(copies.headMap(number - KEPT_REVISIONS, true).values());
    obsolete.addAll(copies.subMap(number, true, number, true).values());
    for (FileStatus copy : obsolete) {
      state.files().delete(copy.getPath(), false);
    }
    state.publish(
        state.draftOf(directory, text.getBytes(UTF_8)),
        new Path(directory, PolicyStore.nameOf(number)));
  }

  private NavigableMap<Long, FileStatus> filesIn(Path parent) throws IOException {
    return StateDirectory.numbered(state.list(parent), "", "");
  }
}
