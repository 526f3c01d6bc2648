package dev.crossfade.selector.state;

import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordReader;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The records of finished applications, as {@code records/v1/day=DAY/NUMBER.tsv.gz} in the state
 * directory. The newest are still in the {@link RecordJournal}.
 */
public final class RecordStore {
  private static final FsPermission PRIVATE = FsPermission.createImmutable((short) 0700);
  private static final String DAY_PREFIX = "day=";
  private static final String SUFFIX = ".tsv.gz";

  private final StateDirectory state;
  private final Path table;

  public RecordStore(StateDirectory state) {
    this.state = state;
    this.table = new Path(state.root(), "records/v1");
  }

  /** The directory that Hive and Spark read. */
  public Path table() {
    return table;
  }

  /** The day in UTC under which an application that finished then is filed. */
  public static LocalDate dayOf(long epochMillis) {
    return Instant.ofEpochMilli(epochMillis).atZone(ZoneOffset.UTC).toLocalDate();
  }

  /**
   * The files that hold each record of these days once, about oldest first. They may hold those of
   * other days too. Nodes remove none of them within an hour, unless it expires.
   */
  public List<Path> files(LocalDate first, LocalDate last) throws IOException {
    // First, so that a merge between the two listings neither hides nor repeats a record.
    RecordJournal.Listing journal = new RecordJournal(state).list();
    List<Path> files = new ArrayList<>();
    for (Map.Entry<LocalDate, Path> day : days().entrySet()) {
      if (!day.getKey().isBefore(first) && !day.getKey().isAfter(last)) {
        StateDirectory.numbered(state.list(day.getValue()), "", SUFFIX)
            .headMap(journal.mergedThrough(), true)
            .values()
            .forEach(file -> files.add(file.getPath()));
      }
    }
    files.addAll(journal.unmergedBatches());
    return files;
  }

  /** Several threads may call this at once. */
  public RecordReader open(Path file) throws IOException {
    InputStream in = state.files().open(file);
    try {
      return new RecordReader(in);
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  public void read(Path file, Consumer<ApplicationRecord> action) throws IOException {
    try (RecordReader reader = open(file)) {
      while (reader.next()) {
        action.accept(reader.record());
      }
    }
  }

  /**
   * Only the top directory keeps other users out, so that one command can let operators in. Nothing
   * below it may therefore create its parents.
   */
  void prepare() throws IOException {
    state.files().mkdir(table.getParent(), PRIVATE, false);
    state.mkdir(table);
  }

  /** Adds a day's part of the batches up to this number, unless another node has. */
  public void add(LocalDate day, long number, byte[] file) throws IOException {
    prepare();
    Path directory = new Path(table, DAY_PREFIX + day);
    state.mkdir(directory);
    state.deleteOldDrafts(state.list(directory));
    Path draft = StateDirectory.draftIn(directory);
    state.write(draft, file);
    state.publish(draft, new Path(directory, number + SUFFIX));
  }

  public void deleteDaysBefore(LocalDate day) throws IOException {
    for (Path expired : days().headMap(day).values()) {
      state.files().delete(expired, true);
    }
  }

  private NavigableMap<LocalDate, Path> days() throws IOException {
    NavigableMap<LocalDate, Path> days = new TreeMap<>();
    for (FileStatus entry : state.list(table)) {
      String name = entry.getPath().getName();
      try {
        if (name.startsWith(DAY_PREFIX)) {
          days.put(LocalDate.parse(name.substring(DAY_PREFIX.length())), entry.getPath());
        }
      } catch (DateTimeParseException notOurs) {
        // Whoever put it there may keep it.
      }
    }
    return days;
  }
}
