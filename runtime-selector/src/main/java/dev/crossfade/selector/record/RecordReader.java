package dev.crossfade.selector.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/** Steps through a file of records. It decodes only the columns that its caller asks for. */
public final class RecordReader implements Closeable {
  private static final RecordColumn[] COLUMNS = RecordColumn.values();

  /** Several times the longest line that can be written. */
  private static final int BUFFER_SIZE = 1 << 17;

  private final InputStream in;
  private final byte[] buffer = new byte[BUFFER_SIZE];

  /** Where each column of the current line starts, and where one more would. */
  private final int[] starts = new int[COLUMNS.length + 1];

  private int position;
  private int limit;

  /** The caller closes the file if this throws. */
  public RecordReader(InputStream file) throws IOException {
    in = new GZIPInputStream(file, BUFFER_SIZE / 8);
    if (!next() || !record().toString().equals(RecordWriter.HEADER)) {
      throw new IOException("the file does not begin with the names of the records' columns");
    }
  }

  /** Moves to the next record, and says whether there is one. */
  public boolean next() throws IOException {
    while (!splitLine()) {
      limit -= position;
      System.arraycopy(buffer, position, buffer, 0, limit);
      position = 0;
      int read = in.read(buffer, limit, buffer.length - limit);
      if (read <= 0) {
        if (limit > 0) {
          throw new IOException("a record has no end");
        }
        return false;
      }
      limit += read;
    }
    return true;
  }

  private boolean splitLine() throws IOException {
    int column = 0;
    starts[0] = position;
    for (int i = position; i < limit; i++) {
      byte next = buffer[i];
      if (next != '\t' && next != '\n') {
        continue;
      }
      if (column < COLUMNS.length) {
        starts[++column] = i + 1;
      }
      if (next == '\n') {
        if (column < COLUMNS.length) {
          throw new IOException("a record has only " + column + " columns");
        }
        position = i + 1;
        return true;
      }
    }
    return false;
  }

  public String text(RecordColumn column) {
    int start = starts[column.index()];
    return new String(buffer, start, starts[column.index() + 1] - 1 - start, UTF_8);
  }

  public ApplicationRecord record() {
    return new ApplicationRecord(Arrays.stream(COLUMNS).map(this::text).toArray(String[]::new));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
