package dev.crossfade.selector.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Policy;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Published policies, as numbered revisions under {@code policy} in the state directory. Earlier
 * revisions stay, so that even a node that has just started has a last good one to fall back on.
 */
public final class PolicyStore {
  /** No node decides by a policy, or by holds, that were replaced this long ago. */
  public static final Duration MAX_AGE = Duration.ofSeconds(2);

  static final String DIRECTORY = "policy";

  private static final Logger LOG = LoggerFactory.getLogger(PolicyStore.class);
  private static final int KEPT_REVISIONS = 20;

  private final StateDirectory state;
  private final Path directory;
  private final Set<String> runtimes;

  /** A store that refuses a policy whose default is none of these runtimes. */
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
        return PolicyRevision.read(revision.getKey(), file.getModificationTime(), in)
            .requireDefaultIn(runtimes);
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
   * @param policy empty to send the nodes back to their own settings
   * @throws CrossfadeException if someone else has published since {@code base} was read
   */
  public long publish(Optional<Policy> policy, RevisionNote note, PublishedPolicy base)
      throws IOException {
    long revision = base.newestRevision + 1;
    String text = PolicyRevision.textOf(policy, note);
    if (!state.publish(
        draftOf(policy.isPresent() ? text : PolicyRevision.WITHDRAWAL), pathOf(revision))) {
      throw new CrossfadeException(
          "someone else has just published revision "
              + revision
              + ". Review it with 'crossfade policy show', and then try again");
    }
    try {
      for (FileStatus old : revisions().headMap(revision - KEPT_REVISIONS, true).values()) {
        state.files().delete(old.getPath(), false);
      }
      new PolicyHistory(state).add(revision, text);
    } catch (IOException e) {
      // The caller must learn that the revision is in force.
      LOG.warn("Cannot add revision {} to the history: {}", revision, Printable.withoutTrace(e));
    }
    return revision;
  }

  /** The same, with no author and no reason. */
  public long publish(Policy policy, PublishedPolicy base) throws IOException {
    return publish(Optional.of(policy), RevisionNote.NONE, base);
  }

  public long withdraw(PublishedPolicy base) throws IOException {
    return publish(Optional.empty(), RevisionNote.NONE, base);
  }

  /** Writes back a lost revision with its number and time, unless another node has. */
  public void restore(PolicyRevision lost) throws IOException {
    Path draft = draftOf(lost.text);
    state.files().setTimes(draft, lost.publishedAt, -1);
    state.publish(draft, pathOf(lost.number));
  }

  private Path draftOf(String text) throws IOException {
    return state.draftOf(directory, text.getBytes(UTF_8));
  }

  private Path pathOf(long revision) {
    return new Path(directory, nameOf(revision));
  }

  static String nameOf(long revision) {
    return String.format(Locale.ROOT, "%06d", revision);
  }

  private NavigableMap<Long, FileStatus> revisions() throws IOException {
    return StateDirectory.numbered(list(), "", "");
  }
}
