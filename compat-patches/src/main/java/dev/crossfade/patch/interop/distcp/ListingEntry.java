package dev.crossfade.patch.interop.distcp;

import java.io.DataInput;
import java.io.IOException;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;

/**
 * Converts one entry of DistCp's listing. Both formats have a file's status, then its ACL and
 * attributes. Hadoop 2.7 has a flag for a link between them, and later releases end with a chunk's
 * offset and length. Neither is marked, so an entry's format is the one that uses up its bytes.
 */
final class ListingEntry {
  private static final int CHUNK_BYTES = 16;

  /** Length, type, replication, block size, two times and permission. */
  private static final int FIXED_STATUS_BYTES = 8 + 1 + 2 + 8 + 8 + 8 + 2;

  private ListingEntry() {}

  static DataInput withChunk(DataInputBuffer entry) throws IOException {
    int statusEnd = endOfStatus(entry);
    if (hasChunk(entry, statusEnd) || !hasLinkFlag(entry, statusEnd)) {
      return entry;
    }
    DataOutputBuffer out = new DataOutputBuffer();
    out.write(entry.getData(), entry.getPosition(), statusEnd - entry.getPosition());
    out.write(entry.getData(), statusEnd + 1, entry.getLength() - statusEnd - 1);
    out.writeLong(0);
    out.writeLong(Long.MAX_VALUE);
    return inPlaceOf(entry, out);
  }

  static DataInput withoutChunk(DataInputBuffer entry) throws IOException {
    int statusEnd = endOfStatus(entry);
    if (hasLinkFlag(entry, statusEnd) || !hasChunk(entry, statusEnd)) {
      return entry;
    }
    int chunkStart = entry.getLength() - CHUNK_BYTES;
    DataInputBuffer chunk = from(entry, chunkStart);
    DataInputBuffer status = from(entry, entry.getPosition());
    String file = Text.readString(status);
    if (chunk.readLong() != 0 || chunk.readLong() < status.readLong()) {
      throw new IOException(
          "Crossfade: DistCp 2.7 cannot copy a part of "
              + file
              + ". Leave out -blocksperchunk, or use a newer runtime");
    }
    DataOutputBuffer out = new DataOutputBuffer();
    out.write(entry.getData(), entry.getPosition(), statusEnd - entry.getPosition());
    out.writeBoolean(false);
    out.write(entry.getData(), statusEnd, chunkStart - statusEnd);
    return inPlaceOf(entry, out);
  }

  private static int endOfStatus(DataInputBuffer entry) throws IOException {
    DataInputBuffer in = from(entry, entry.getPosition());
    Text.skip(in);
    WritableUtils.skipFully(in, FIXED_STATUS_BYTES);
    Text.skip(in);
    Text.skip(in);
    return in.getPosition();
  }

  private static boolean hasChunk(DataInputBuffer entry, int statusEnd) {
    return bytesAfterAttributes(from(entry, statusEnd)) == CHUNK_BYTES;
  }

  /** DistCp follows links, so the flag is never set. */
  private static boolean hasLinkFlag(DataInputBuffer entry, int statusEnd) {
    return entry.getData()[statusEnd] == 0 && bytesAfterAttributes(from(entry, statusEnd + 1)) == 0;
  }

  /** Negative if the bytes are no ACL and attributes. */
  private static int bytesAfterAttributes(DataInputBuffer in) {
    try {
      for (int aclEntries = in.readByte(); aclEntries > 0; aclEntries--) {
        in.readShort();
        WritableUtils.skipFully(in, in.readInt());
        in.readByte();
      }
      for (int attributes = in.readInt(); attributes > 0; attributes--) {
        WritableUtils.skipFully(in, in.readInt());
        WritableUtils.skipFully(in, in.readInt());
      }
      return in.getLength() - in.getPosition();
    } catch (IOException pastTheEnd) {
      return -1;
    }
  }

  private static DataInputBuffer from(DataInputBuffer entry, int position) {
    DataInputBuffer rest = new DataInputBuffer();
    rest.reset(entry.getData(), position, entry.getLength() - position);
    return rest;
  }

  /** A SequenceFile checks that its value was read to the end. */
  private static DataInput inPlaceOf(DataInputBuffer entry, DataOutputBuffer converted)
      throws IOException {
    WritableUtils.skipFully(entry, entry.getLength() - entry.getPosition());
    DataInputBuffer in = new DataInputBuffer();
    in.reset(converted.getData(), converted.getLength());
    return in;
  }
}
