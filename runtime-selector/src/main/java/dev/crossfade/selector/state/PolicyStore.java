package dev.crossfade.selector.state;

import static java.util.stream.Collectors.joining;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Policy;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * Published policies, as numbered revisions under {@code policy} in the state directory. Earlier
 * revisions stay, so that even a node that has just started has a last good one to fall back on.
 */
public final class PolicyStore {
  static final String DIRECTORY = "policy";

  private static final int KEPT_REVISIONS = 20;

  private final StateDirectory state;
  private final Path directory;
  private final Set<String> runtimes;

  /** A store that refuses policies which name other runtimes than these. */
  public PolicyStore(StateDirectory state, Set<String> runtimes) {
    this.state = state;
    this.directory = new Path(state.root(), DIRECTORY);
    this.runtimes = runtimes;
  }

  /**
   * Returns the current policy. If nothing changed, that is {@code known}, for one NameNode call. A
   * known revision stays in force until a newer one replaces it, even if its file is gone.
   */
  public PublishedPolicy refresh(PublishedPolicy known) throws IOException {
    return refresh(known, list());
  }

  /** The files of the policy, and those of the {@linkplain HoldStore holds}. */
  public List<FileStatus> list() throws IOException {
    return state.list(directory);
  }

  /** The same, from a listing that the caller has made. */
  public PublishedPolicy refresh(PublishedPolicy known, List<FileStatus> files) throws IOException {
    NavigableMap<Long, FileStatus> revisions = StateDirectory.numbered(files, "", "");
    String listing =
        revisions.values().stream()
            .map(
                file ->
                    file.getPath().getName()
                        + ":"
                        + file.getModificationTime()
                        + ":"
                        + file.getLen())
            .collect(joining(" "));
    if (listing.equals(known.listing)) {
      return known;
    }
    long newest = revisions.isEmpty() ? 0 : revisions.lastKey();
    List<String> refusals = new ArrayList<>();
    boolean lost = known.inForce().filter(last -> isLost(last, revisions)).isPresent();
    PolicyRevision inForce = lost ? known.inForce : newestUsable(revisions, known, refusals);
    return new PublishedPolicy(inForce, refusals, lost, newest, listing);
  }

  /** What other nodes have restored from older copies does not replace it. */
  private static boolean isLost(PolicyRevision known, NavigableMap<Long, FileStatus> revisions) {
    return revisions.ceilingKey(known.number) == null
        && revisions.values().stream()
            .allMatch(file -> file.getModificationTime() <= known.publishedAt);
  }

  private @Nullable PolicyRevision newestUsable(
      NavigableMap<Long, FileStatus> revisions, PublishedPolicy known, List<String> refusals)
      throws IOException {
    for (Map.Entry<Long, FileStatus> revision : revisions.descendingMap().entrySet()) {
      FileStatus file = revision.getValue();
      try (InputStream in = state.files().open(file.getPath())) {
        return PolicyRevision.read(revision.getKey(), file.getModificationTime(), in, runtimes);
      } catch (CrossfadeException | AccessControlException e) {
        refusals.add(file.getPath() + ": " + Printable.line(String.valueOf(e.getMessage())));
      }
      if (revision.getKey() == known.revision()) {
        // Someone overwrote the revision in use.
        break;
      }
    }
    return known.inForce;
  }

  /**
   * Publishes the revision that follows {@code base}, and returns its number.
   *
   * @throws CrossfadeException if someone else has published since {@code base} was read
   */
  public long publish(Policy policy, PublishedPolicy base) throws IOException {
    return append(Optional.of(policy), base);
  }

  /** The same for a revision that sends the nodes back to their own settings. */
  public long withdraw(PublishedPolicy base) throws IOException {
    return append(Optional.empty(), base);
  }

  private long append(Optional<Policy> policy, PublishedPolicy base) throws IOException {
    long revision = base.newestRevision + 1;
    if (!state.publish(draftOf(policy), pathOf(revision))) {
      throw new CrossfadeException(
          "someone else has just published revision "
              + revision
              + ". Review it with 'crossfade policy show', and then try again");
    }
    for (FileStatus old : revisions().headMap(revision - KEPT_REVISIONS, true).values()) {
      state.files().delete(old.getPath(), false);
    }
    return revision;
  }

  /** Writes back a lost revision with its number and time, unless another node has. */
  public void restore(PolicyRevision lost) throws IOException {
    Path draft = draftOf(lost.policy());
    state.files().setTimes(draft, lost.publishedAt, -1);
    state.publish(draft, pathOf(lost.number));
  }

  private Path draftOf(Optional<Policy> policy) throws IOException {
    return state.draftOf(directory, PolicyRevision.textOf(policy));
  }

  private Path pathOf(long revision) {
    return new Path(directory, String.format(Locale.ROOT, "%06d", revision));
  }

  private NavigableMap<Long, FileStatus> revisions() throws IOException {
    return StateDirectory.numbered(list(), "", "");
  }
}
