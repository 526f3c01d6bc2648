package dev.crossfade.selector.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Streams;
import dev.crossfade.selector.policy.Holds;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The holds, as numbered files beside the policy's revisions, so that one listing tells a node
 * whether either has changed.
 */
public final class HoldStore {
  private static final String PREFIX = "holds-";
  private static final int KEPT_FILES = 20;
  private static final int MAX_BYTES = 32 << 20;

  /** The holds as they were last read. */
  public static final class Reading {
    public static final Reading NONE = new Reading(Holds.NONE, Optional.empty());

    public final Holds holds;
    private final Optional<FileStatus> file;

    private Reading(Holds holds, Optional<FileStatus> file) {
      this.holds = holds;
      this.file = file;
    }

    private boolean isOf(FileStatus other) {
      return file.filter(
              own ->
                  own.getPath().equals(other.getPath())
                      && own.getModificationTime() == other.getModificationTime())
          .isPresent();
    }
  }

  private final StateDirectory state;
  private final Path directory;

  public HoldStore(StateDirectory state) {
    this.state = state;
    this.directory = new Path(state.root(), PolicyStore.DIRECTORY);
  }

  public Holds read() throws IOException {
    return refresh(Reading.NONE, state.list(directory)).holds;
  }

  /**
   * Makes no call if nothing has changed. Known holds stay in force if their file is gone.
   *
   * @param listing from {@link PolicyStore#list}
   */
  public Reading refresh(Reading known, List<FileStatus> listing) throws IOException {
    Map.Entry<Long, FileStatus> newest = filesIn(listing).lastEntry();
    if (newest == null || known.isOf(newest.getValue())) {
      return known;
    }
    Path file = newest.getValue().getPath();
    try (InputStream in = state.files().open(file)) {
      String text = new String(Streams.readUpTo(in, MAX_BYTES), UTF_8);
      return new Reading(Holds.decode(text), Optional.of(newest.getValue()));
    } catch (CrossfadeException e) {
      throw e.at(file.toString());
    }
  }

  /**
   * Changes the holds, and starts over if someone else is quicker. Known holds whose file is gone
   * are written back.
   *
   * @param change returns its argument to change nothing
   */
  public Reading update(Reading known, UnaryOperator<Holds> change) throws IOException {
    while (true) {
      List<FileStatus> listing = state.list(directory);
      NavigableMap<Long, FileStatus> files = filesIn(listing);
      Reading before = refresh(known, listing);
      Holds after = change.apply(before.holds);
      if (files.isEmpty() ? after.all().isEmpty() : after == before.holds) {
        return new Reading(after, before.file);
      }
      long number = files.isEmpty() ? 1 : files.lastKey() + 1;
      Path file = new Path(directory, String.format(Locale.ROOT, "%s%06d", PREFIX, number));
      if (state.publish(state.draftOf(directory, bytesOf(after)), file)) {
        for (FileStatus old : files.headMap(number - KEPT_FILES, true).values()) {
          state.files().delete(old.getPath(), false);
        }
        return new Reading(after, Optional.of(state.files().getFileStatus(file)));
      }
    }
  }

  private static byte[] bytesOf(Holds holds) {
    byte[] bytes = holds.encode().getBytes(UTF_8);
    if (bytes.length > MAX_BYTES) {
      throw new CrossfadeException("the holds would be larger than the limit of 32 MiB");
    }
    return bytes;
  }

  private static NavigableMap<Long, FileStatus> filesIn(List<FileStatus> listing) {
    return StateDirectory.numbered(listing, PREFIX, "");
  }
}
