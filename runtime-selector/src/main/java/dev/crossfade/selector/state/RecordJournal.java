package dev.crossfade.selector.state;

import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The newest records, as numbered entries in {@code records/v1/_journal}. Only one node can publish
 * an entry, and only a node that has read all before it tries. That alone keeps an application from
 * being recorded twice, so no node needs a lock.
 *
 * <p>An entry is a batch of records, or an empty file, which <em>seals</em> the batches before it.
 * Any node may then merge those into the table, and write {@code NUMBER.checkpoint}, which holds
 * what a recorder must remember of all entries so far.
 */
public final class RecordJournal {
  private static final String CHECKPOINT = ".checkpoint";

  /** The journal's files at one moment. */
  public static final class Listing {
    private final List<FileStatus> all;
    public final NavigableMap<Long, FileStatus> entries;
    public final NavigableMap<Long, FileStatus> checkpoints;

    private Listing(List<FileStatus> all) {
      this.all = all;
      entries = StateDirectory.numbered(all, "", "");
      checkpoints = StateDirectory.numbered(all, "", CHECKPOINT);
    }

    /** The number up to which the entries are in the table. */
    public long mergedThrough() {
      if (!checkpoints.isEmpty()) {
        return checkpoints.lastKey();
      }
      return entries.isEmpty() ? Long.MAX_VALUE : entries.firstKey();
    }

    /** Whether a node that has read up to this entry finds here all that has come since. */
    public boolean continuesFrom(long position) {
      return (entries.containsKey(position) || checkpoints.containsKey(position))
          && (checkpoints.isEmpty() || position >= checkpoints.firstKey());
    }

    List<Path> unmergedBatches() {
      return batches(mergedThrough(), Long.MAX_VALUE);
    }

    /** The batches between two numbers. */
    public List<Path> batches(long after, long through) {
      return entries.subMap(after, false, through, true).values().stream()
          .filter(entry -> !isSeal(entry))
          .map(FileStatus::getPath)
          .collect(toList());
    }
  }

  private final StateDirectory state;
  private final RecordStore store;
  private final Path directory;

  public RecordJournal(StateDirectory state) {
    this.state = state;
    this.store = new RecordStore(state);
    this.directory = new Path(store.table(), "_journal");
  }

  public static boolean isSeal(FileStatus entry) {
    return entry.getLen() == 0;
  }

  public Listing list() throws IOException {
    return new Listing(state.list(directory));
  }

  /**
   * Begins a journal with a seal and its checkpoint, unless another node does.
   *
   * @param number higher than any of a journal that was lost, whose files the table may still have
   */
  public void create(long number, byte[] checkpoint) throws IOException {
    store.prepare();
    Path draft = StateDirectory.draftIn(store.table());
    try {
      state.mkdir(draft);
      state.write(new Path(draft, number + CHECKPOINT), checkpoint);
      state.write(new Path(draft, Long.toString(number)), new byte[0]);
      removeRemains();
      state.publish(draft, directory);
    } finally {
      state.files().delete(draft, true);
    }
  }

  /** Never recursive, so it cannot take a journal that another node has just begun. */
  private void removeRemains() throws IOException {
    Listing listing = list();
    if (listing.entries.isEmpty()) {
      for (FileStatus file : listing.all) {
        state.files().delete(file.getPath(), false);
      }
      state.files().delete(directory, false);
    }
  }

  /** Publishes an entry, unless another node has taken its number. Says whether it did. */
  public boolean append(long number, byte[] entry) throws IOException {
    return publish(Long.toString(number), entry);
  }

  public void addCheckpoint(long number, byte[] checkpoint) throws IOException {
    publish(number + CHECKPOINT, checkpoint);
  }

  /** It creates no directory: one that was lost must come back with its permissions. */
  private boolean publish(String name, byte[] content) throws IOException {
    Path draft = StateDirectory.draftIn(directory);
    state.write(draft, content);
    return state.publish(draft, new Path(directory, name));
  }

  public InputStream open(FileStatus checkpoint) throws IOException {
    return state.files().open(checkpoint.getPath());
  }

  /**
   * Removes what precedes the last checkpoint but one. Readers and slow nodes need the rest.
   * Checkpoints go first, as a node tells from them that it has fallen too far behind.
   */
  public void trim() throws IOException {
    Listing listing = list();
    Optional<Long> kept =
        Optional.ofNullable(listing.checkpoints.lowerKey(listing.mergedThrough()));
    if (!kept.isPresent()) {
      return;
    }
    for (FileStatus file : listing.checkpoints.headMap(kept.get()).values()) {
      state.files().delete(file.getPath(), false);
    }
    for (FileStatus file : listing.entries.headMap(kept.get()).values()) {
      state.files().delete(file.getPath(), false);
    }
    state.deleteOldDrafts(listing.all);
  }
}
