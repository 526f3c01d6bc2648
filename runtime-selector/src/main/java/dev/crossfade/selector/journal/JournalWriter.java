package dev.crossfade.selector.journal;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.guard.Guard;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordWriter;
import dev.crossfade.selector.state.RecordJournal;
import dev.crossfade.selector.state.RecordStore;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * One node's place in the {@link RecordJournal}. Any number of nodes may write at once, and each
 * may die between any two calls. What a node remembers changes only by what it reads, even for its
 * own batches, so it always matches the journal.
 */
public final class JournalWriter {
  private final RecordStore store;
  private final RecordJournal journal;
  private final Duration retention;

  private Checkpoint memory = new Checkpoint();

  /** The last entry, and the last seal, that are in the memory. */
  private long position;

  private long seal;
  private long sealedAt;

  public JournalWriter(StateDirectory state, Duration retention) {
    this.store = new RecordStore(state);
    this.journal = new RecordJournal(state);
    this.retention = retention;
  }

  /** Reads what is new, and finishes any merge that is due. It creates a missing journal. */
  public void catchUp() throws IOException {
    RecordJournal.Listing listing = journal.list();
    if (listing.entries.isEmpty()) {
      journal.create(Math.max(System.currentTimeMillis(), position + 1), memory.encode());
      listing = journal.list();
    }
    if (!listing.continuesFrom(position)) {
      startOver(listing);
    }
    for (Map.Entry<Long, FileStatus> entry : listing.entries.tailMap(position, false).entrySet()) {
      if (RecordJournal.isSeal(entry.getValue())) {
        memory.recorded.forgetOld();
        if (entry.getKey() > listing.mergedThrough()) {
          merge(listing.batches(seal, entry.getKey()), entry.getKey());
        }
        seal = entry.getKey();
        sealedAt = entry.getValue().getModificationTime();
      } else {
        read(entry.getValue().getPath()).forEach(memory::add);
      }
      position = entry.getKey();
    }
  }

  private void startOver(RecordJournal.Listing listing) throws IOException {
    if (listing.entries.isEmpty()) {
      throw new IOException("the journal of records was deleted as it was created");
    }
    long merged = listing.mergedThrough();
    FileStatus checkpoint = listing.checkpoints.get(merged);
    if (checkpoint == null) {
      memory = new Checkpoint();
    } else {
      try (InputStream in = journal.open(checkpoint)) {
        memory = Checkpoint.read(in);
      } catch (IOException e) {
        throw unreadable(checkpoint.getPath(), e);
      }
    }
    position = merged;
    seal = merged;
    FileStatus entry = listing.entries.get(merged);
    sealedAt = entry == null ? 0 : entry.getModificationTime();
  }

  /** Each step can be repeated, and gives the same files on any node. */
  private void merge(List<Path> batches, long number) throws IOException {
    Map<LocalDate, RecordWriter> days = new TreeMap<>();
    for (Path batch : batches) {
      for (ApplicationRecord record : read(batch)) {
        LocalDate day = RecordStore.dayOf(record.finished());
        RecordWriter file = days.get(day);
        if (file == null) {
          file = new RecordWriter();
          days.put(day, file);
        }
        file.write(record);
      }
    }
    for (Map.Entry<LocalDate, RecordWriter> day : days.entrySet()) {
      store.add(day.getKey(), number, day.getValue().finish());
    }
    journal.addCheckpoint(number, memory.encode());
    journal.trim();
    store.deleteDaysBefore(RecordStore.dayOf(System.currentTimeMillis() - retention.toMillis()));
  }

  /** Whole or not at all. */
  private List<ApplicationRecord> read(Path batch) throws IOException {
    List<ApplicationRecord> records = new ArrayList<>();
    try {
      store.read(batch, records::add);
    } catch (IOException e) {
      throw unreadable(batch, e);
    }
    return records;
  }

  private static IOException unreadable(Path file, IOException cause) {
    return new IOException(
        "cannot read " + file + ". If it is lost for good, delete it: " + cause, cause);
  }

  public boolean lacks(ApplicationRecord record) {
    return memory.recorded.lacks(record);
  }

  /** The guard, as it stands after the records that this node has read. */
  public Guard guard() {
    return memory.guard;
  }

  /**
   * Tries to record those that have no record, which fails quietly if another node is quicker.
   *
   * @return how many it has written
   */
  public int append(List<ApplicationRecord> records) throws IOException {
    List<ApplicationRecord> lacking = records.stream().filter(this::lacks).collect(toList());
    if (lacking.isEmpty()) {
      return 0;
    }
    RecordWriter batch = new RecordWriter();
    for (ApplicationRecord record : lacking) {
      batch.write(record);
    }
    boolean written = journal.append(position + 1, batch.finish());
    catchUp();
    return written ? lacking.size() : 0;
  }

  /** Moves the batches so far into the table, if that was last done this long ago. */
  public void sealAfter(Duration period) throws IOException {
    if (StateDirectory.isOlder(sealedAt, period)) {
      journal.append(position + 1, new byte[0]);
      catchUp();
    }
  }
}
