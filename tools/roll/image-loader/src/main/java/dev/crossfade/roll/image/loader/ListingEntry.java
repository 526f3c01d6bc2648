package dev.crossfade.roll.image.loader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.io.WritableUtils.readString;
import static org.apache.hadoop.io.WritableUtils.writeString;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Comparator;

/**
 * One state of one path, or one thing that the namespace holds beside its tree. A path has several
 * entries if it looks different in some snapshots.
 */
public final class ListingEntry {
  public static final char FIELD_SEPARATOR = '\t';

  /** The order of a listing: depth first, with names ordered as in a directory of HDFS. */
  public static final Comparator<ListingEntry> ORDER =
      Comparator.<ListingEntry, byte[]>comparing(
              entry -> entry.key.getBytes(UTF_8), ListingEntry::compareKeys)
          .thenComparingInt(entry -> entry.view);

  private final String key;
  private final int view;
  private final String snapshotPath;
  private final String fields;

  /**
   * Makes an entry.
   *
   * @param key the path, or the thing's name
   * @param view the first of the {@link Views} in which the path has this state
   * @param snapshotPath the path through {@code .snapshot} to that view, or empty for the present
   */
  ListingEntry(String key, int view, String snapshotPath, String fields) {
    this.key = key;
    this.view = view;
    this.snapshotPath = snapshotPath;
    this.fields = fields;
  }

  public static ListingEntry readFrom(DataInput in) throws IOException {
    return new ListingEntry(readString(in), in.readInt(), readString(in), readString(in));
  }

  /** Not with writeUTF, which ends at 64 KiB. */
  void writeTo(DataOutput out) throws IOException {
    writeString(out, key);
    out.writeInt(view);
    writeString(out, snapshotPath);
    writeString(out, fields);
  }

  /** What an operator would call it. */
  public String name() {
    return snapshotPath.isEmpty() ? key : snapshotPath;
  }

  /** Each {@code name=value}, with {@link #FIELD_SEPARATOR} between them. They hold no secret. */
  public String fields() {
    return fields;
  }

  static int compareKeys(byte[] a, byte[] b) {
    for (int i = 0; i < a.length && i < b.length; i++) {
      if (a[i] != b[i]) {
        return a[i] == '/' ? -1 : b[i] == '/' ? 1 : a[i] - b[i];
      }
    }
    return a.length - b.length;
  }
}
