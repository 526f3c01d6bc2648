package dev.crossfade.selector.record;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.StreamCorruptedException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.GZIPInputStream;

/**
 * Steps through a file of records. What is not in their format is a {@link
 * StreamCorruptedException}.
 */
public final class RecordReader implements Closeable {
  private static final int COLUMNS = RecordColumn.values().length;

  /** Several times the longest line that can be written. */
  private static final int BUFFER_SIZE = 1 << 17;

  /** Separators are found a block at a time, with one bit for each byte. */
  private static final int BLOCK = Long.SIZE;

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long HIGH_BITS = EACH_BYTE << 7;

  /** A product with it has the high bits of eight bytes side by side, in its top byte. */
  private static final long GATHER = 0x0002040810204081L;

  private final InputStream in;
  private final byte[] buffer = new byte[BUFFER_SIZE + BLOCK];
  private final ByteBuffer words = ByteBuffer.wrap(buffer).order(ByteOrder.LITTLE_ENDIAN);
  private final RecordLine line = new RecordLine(buffer);

  private int position;
  private int limit;

  /** The caller closes the file if this throws. */
  public RecordReader(InputStream file) throws IOException {
    in = new GZIPInputStream(file, BUFFER_SIZE / 8);
    if (!next() || !record().toString().equals(RecordWriter.HEADER)) {
      throw new StreamCorruptedException(
          "the file does not begin with the names of the records' columns");
    }
  }

  /** Moves to the next record, and says whether there is one. */
  public boolean next() throws IOException {
    while (!splitLine()) {
      limit -= position;
      System.arraycopy(buffer, position, buffer, 0, limit);
      position = 0;
      int read = in.read(buffer, limit, BUFFER_SIZE - limit);
      if (read <= 0) {
        if (limit > 0) {
          throw new StreamCorruptedException("a record has no end");
        }
        return false;
      }
      limit += read;
    }
    return true;
  }

  private boolean splitLine() throws IOException {
    int[] starts = line.starts;
    int column = 0;
    starts[0] = position;
    for (int block = position; block < limit; block += BLOCK) {
      for (long found = lowBytesIn(block); found != 0; found &= found - 1) {
        int i = block + Long.numberOfTrailingZeros(found);
        byte next = buffer[i];
        if (column < COLUMNS && (next == '\t' || next == '\n')) {
          starts[++column] = i + 1;
        }
        if (next == '\n') {
          if (column < COLUMNS) {
            throw new StreamCorruptedException("a record has only " + column + " columns");
          }
          position = i + 1;
          return true;
        }
      }
    }
    return false;
  }

  /** A bit for each byte of the block that is a line break, a tab, or lower still. */
  private long lowBytesIn(int block) {
    long found = 0;
    for (int i = 0; i < BLOCK; i += Long.BYTES) {
      long word = words.getLong(block + i);
      long above = ((word & ~HIGH_BITS) + (0x7f - '\n') * EACH_BYTE) | word;
      found |= (((~above & HIGH_BITS) * GATHER) >>> (Long.SIZE - Byte.SIZE)) << i;
    }
    return limit - block < BLOCK ? found & ((1L << (limit - block)) - 1) : found;
  }

  /** The current record. It is the same object at each step. */
  public RecordLine line() {
    return line;
  }

  public ApplicationRecord record() {
    return line.record();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
