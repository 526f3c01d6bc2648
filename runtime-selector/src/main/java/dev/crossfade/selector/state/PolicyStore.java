package dev.crossfade.selector.state;

import static java.util.stream.Collectors.joining;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * Published policies, as numbered revisions under {@code policy} in the state folder. Earlier
 * revisions stay, so that even a node that has just started has a last good one to fall back on.
 */
public final class PolicyStore {
  static final String FOLDER = "policy";

  private static final Pattern REVISION = Pattern.compile("\\d{1,18}");
  private static final int KEPT_REVISIONS = 20;

  private final StateFolder state;
  private final Path folder;
  private final Set<String> runtimes;

  /** A store that refuses policies which name other runtimes than these. */
  public PolicyStore(StateFolder state, Set<String> runtimes) {
    this.state = state;
    this.folder = new Path(state.root(), FOLDER);
    this.runtimes = runtimes;
  }

  /**
   * Returns the current policy. If nothing changed, that is {@code known}, for one NameNode call.
   */
  public PublishedPolicy refresh(PublishedPolicy known) throws IOException {
    NavigableMap<Long, FileStatus> revisions = revisions();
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
    for (Map.Entry<Long, FileStatus> revision : revisions.descendingMap().entrySet()) {
      Path file = revision.getValue().getPath();
      try (InputStream in = state.files().open(file)) {
        return new PublishedPolicy(
            PolicyText.read(in, runtimes), revision.getKey(), refusals, newest, listing);
      } catch (CrossfadeException | AccessControlException e) {
        refusals.add(file + ": " + Printable.line(String.valueOf(e.getMessage())));
      }
      if (revision.getKey() == known.revision() && known.policy().isPresent()) {
        // Someone overwrote the revision in use.
        return new PublishedPolicy(
            known.policy().get(), known.revision(), refusals, newest, listing);
      }
    }
    return new PublishedPolicy(null, 0, refusals, newest, listing);
  }

  /**
   * Publishes the revision that follows {@code base}, and returns its number.
   *
   * @throws CrossfadeException if someone else has published since {@code base} was read
   */
  public long publish(Policy policy, PublishedPolicy base) throws IOException {
    byte[] text = PolicyText.toBytes(policy);
    state.mkdirs(folder);
    Path draft = StateFolder.draftIn(folder);
    try (OutputStream out = state.files().create(draft, EnumSet.of(CreateFlag.CREATE))) {
      out.write(text);
    }
    long revision = base.newestRevision + 1;
    if (!state.publish(draft, new Path(folder, String.format(Locale.ROOT, "%06d", revision)))) {
      throw new CrossfadeException(
          "someone else has just published revision " + revision + ". Look at it, then try again");
    }
    for (FileStatus old : revisions().headMap(revision - KEPT_REVISIONS, true).values()) {
      state.files().delete(old.getPath(), false);
    }
    return revision;
  }

  private NavigableMap<Long, FileStatus> revisions() throws IOException {
    NavigableMap<Long, FileStatus> revisions = new TreeMap<>();
    for (FileStatus file : state.list(folder)) {
      String name = file.getPath().getName();
      if (file.isFile() && REVISION.matcher(name).matches()) {
        revisions.put(Long.parseLong(name), file);
      }
    }
    return revisions;
  }
}
