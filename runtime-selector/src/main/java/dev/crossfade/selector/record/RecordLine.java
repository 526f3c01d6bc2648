package dev.crossfade.selector.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.StreamCorruptedException;
import java.util.Arrays;

/**
 * A stored record, of which only the columns that are asked for get decoded. That of a {@link
 * RecordReader} changes with each step.
 */
public final class RecordLine {
  private static final RecordColumn[] COLUMNS = RecordColumn.values();
  private static final int MAX_DECIMAL_DIGITS = 18;
  private static final int MAX_HEX_DIGITS = 16;
  private static final int COMMON_SLOTS = 1 << 10;

  /** A table, as a branch on each digit of a hash cannot be predicted. */
  private static final byte[] HEX_DIGITS = new byte[256];

  static {
    for (int i = 0; i < HEX_DIGITS.length; i++) {
      HEX_DIGITS[i] = (byte) Character.digit(i, 16);
    }
  }

  private final byte[] bytes;

  /** Where each column starts, and where one more would. */
  final int[] starts = new int[COLUMNS.length + 1];

  private final byte[][] commonBytes;
  private final String[] commonTexts;

  RecordLine(byte[] bytes) {
    this(bytes, COMMON_SLOTS);
  }

  private RecordLine(byte[] bytes, int slots) {
    this.bytes = bytes;
    commonBytes = new byte[slots][];
    commonTexts = new String[slots];
  }

  public static RecordLine of(ApplicationRecord record) {
    return of(record.toString().getBytes(UTF_8));
  }

  /** The reverse of {@link #toBytes}. */
  public static RecordLine of(byte[] bytes) {
    RecordLine line = new RecordLine(bytes, 1);
    int column = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '\t') {
        line.starts[++column] = i + 1;
      }
    }
    line.starts[COLUMNS.length] = bytes.length + 1;
    return line;
  }

  /** One column of what {@link #toBytes} gave. It looks no further than that column. */
  public static String textOf(byte[] bytes, RecordColumn column) {
    int start = 0;
    int end = -1;
    for (int i = 0; i <= column.index(); i++) {
      start = ++end;
      while (end < bytes.length && bytes[end] != '\t') {
        end++;
      }
    }
    return new String(bytes, start, end - start, UTF_8);
  }

  public byte[] toBytes() {
    return Arrays.copyOfRange(bytes, starts[0], starts[COLUMNS.length] - 1);
  }

  public ApplicationRecord record() {
    return new ApplicationRecord(Arrays.stream(COLUMNS).map(this::text).toArray(String[]::new));
  }

  public boolean isEmpty(RecordColumn column) {
    return start(column) == end(column);
  }

  public boolean has(RecordColumn column, byte[] value) {
    int start = start(column);
    if (end(column) - start != value.length) {
      return false;
    }
    for (int i = 0; i < value.length; i++) {
      if (bytes[start + i] != value[i]) {
        return false;
      }
    }
    return true;
  }

  public String text(RecordColumn column) {
    return new String(bytes, start(column), end(column) - start(column), UTF_8);
  }

  /** The same, for a column with few different values. It seldom needs a new string. */
  public String commonText(RecordColumn column) {
    int start = start(column);
    int end = end(column);
    int hash = 0;
    for (int i = start; i < end; i++) {
      hash = 31 * hash + bytes[i];
    }
    int slot = hash & (commonBytes.length - 1);
    byte[] known = commonBytes[slot];
    if (known == null || !has(column, known)) {
      commonBytes[slot] = Arrays.copyOfRange(bytes, start, end);
      commonTexts[slot] = text(column);
    }
    return commonTexts[slot];
  }

  /** 0 if the column is empty. */
  public long number(RecordColumn column) throws StreamCorruptedException {
    int start = start(column);
    int end = end(column);
    long number = 0;
    int invalid = MAX_DECIMAL_DIGITS - (end - start);
    for (int i = start; i < end; i++) {
      int digit = bytes[i] - '0';
      invalid |= digit | (9 - digit);
      number = number * 10 + digit;
    }
    return checked(number, invalid, column);
  }

  /** A {@linkplain dev.crossfade.selector.policy.RecurringJob job's key}. */
  public long key(RecordColumn column) throws StreamCorruptedException {
    int start = start(column);
    int end = end(column);
    long key = 0;
    int invalid = (MAX_HEX_DIGITS - (end - start)) | (end - start - 1);
    for (int i = start; i < end; i++) {
      int digit = HEX_DIGITS[bytes[i] & 0xff];
      invalid |= digit;
      key = (key << 4) + digit;
    }
    return checked(key, invalid, column);
  }

  private static long checked(long number, int negativeIfInvalid, RecordColumn column)
      throws StreamCorruptedException {
    if (negativeIfInvalid < 0) {
      throw new StreamCorruptedException("a record's " + column + " is not a number");
    }
    return number;
  }

  private int start(RecordColumn column) {
    return starts[column.index()];
  }

  private int end(RecordColumn column) {
    return starts[column.index() + 1] - 1;
  }
}
