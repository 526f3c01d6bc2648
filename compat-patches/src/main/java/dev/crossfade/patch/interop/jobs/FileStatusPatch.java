package dev.crossfade.patch.interop.jobs;

import static dev.crossfade.patch.common.OldJobs.onHadoop3;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.JobClientLine;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/**
 * As a {@code Writable}, a {@code FileStatus} is a Protobuf message on Hadoop 3 and a row of fields
 * on Hadoop 2. So a task cannot read one from its client's split or from an earlier run's file. Now
 * it reads both forms, and the job of a Hadoop 2 client writes the old one.
 *
 * <p>The first byte tells them apart. The new form begins with its size in four bytes, of which the
 * first is zero. The old form begins with the length of a path, which is never empty.
 */
final class FileStatusPatch extends Patch {
  private static final String STATUS = "fs.FileStatus";

  FileStatusPatch() {
    super(
        Declaration.interop("file-status").since(ReleaseLine.V3_3).upstream("HDFS-6984"),
        onHadoop3(new Change(STATUS, "readFields(DataInput)", Read.class)),
        onHadoop3(new Change(STATUS, "write(DataOutput)", Write.class)));
  }

  static final class Read {
    /** Each field is set, as the object may hold the record before this one. */
    @SuppressWarnings("UnusedVariable") // The parameters stand for the fields.
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.Argument(value = 0, readOnly = false) DataInput in,
        @Advice.FieldValue(value = "path", readOnly = false) Path path,
        @Advice.FieldValue(value = "length", readOnly = false) long length,
        @Advice.FieldValue(value = "isdir", readOnly = false) Boolean isDirectory,
        @Advice.FieldValue(value = "block_replication", readOnly = false) short replication,
        @Advice.FieldValue(value = "blocksize", readOnly = false) long blockSize,
        @Advice.FieldValue(value = "modification_time", readOnly = false) long modified,
        @Advice.FieldValue(value = "access_time", readOnly = false) long accessed,
        @Advice.FieldValue(value = "permission", readOnly = false) FsPermission permission,
        @Advice.FieldValue(value = "owner", readOnly = false) String owner,
        @Advice.FieldValue(value = "group", readOnly = false) String group,
        @Advice.FieldValue(value = "symlink", readOnly = false) @Nullable Path link,
        @Advice.FieldValue(value = "attr", readOnly = false) Set<FileStatus.AttrFlags> flags)
        throws IOException {
      byte first = in.readByte();
      if (first == 0) {
        in = wholeMessage(in);
        return false;
      }
      path = readPath(first, in);
      length = in.readLong();
      isDirectory = in.readBoolean();
      replication = in.readShort();
      blockSize = in.readLong();
      modified = in.readLong();
      accessed = in.readLong();
      permission = new FsPermission(in.readShort());
      owner = Text.readString(in, Text.DEFAULT_MAX_LEN);
      group = Text.readString(in, Text.DEFAULT_MAX_LEN);
      link = in.readBoolean() ? readPath(in.readByte(), in) : null;
      flags = Collections.emptySet();
      return true;
    }

    /** The new form with its first byte, which a {@code DataInput} cannot take back. */
    static DataInput wholeMessage(DataInput rest) throws IOException {
      int size = (rest.readUnsignedByte() << Short.SIZE) | rest.readUnsignedShort();
      byte[] whole = ByteBuffer.allocate(Integer.BYTES + size).putInt(size).array();
      rest.readFully(whole, Integer.BYTES, size);
      return new DataInputStream(new ByteArrayInputStream(whole));
    }

    static Path readPath(byte first, DataInput rest) throws IOException {
      byte[] prefix = new byte[WritableUtils.decodeVIntSize(first)];
      prefix[0] = first;
      rest.readFully(prefix, 1, prefix.length - 1);
      long length = WritableComparator.readVLong(prefix, 0);
      if (length <= 0 || length > Text.DEFAULT_MAX_LEN) {
        throw new IOException("Not a FileStatus: its path would have " + length + " bytes");
      }
      byte[] text = new byte[(int) length];
      rest.readFully(text);
      return new Path(Text.decode(text));
    }
  }

  static final class Write {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This FileStatus status, @Advice.Argument(0) DataOutput out)
        throws IOException {
      if (!JobClientLine.isHadoop2()) {
        return false;
      }
      Text.writeString(out, status.getPath().toString());
      out.writeLong(status.getLen());
      out.writeBoolean(status.isDirectory());
      out.writeShort(status.getReplication());
      out.writeLong(status.getBlockSize());
      out.writeLong(status.getModificationTime());
      out.writeLong(status.getAccessTime());
      out.writeShort(status.getPermission().toShort());
      Text.writeString(out, status.getOwner());
      Text.writeString(out, status.getGroup());
      out.writeBoolean(status.isSymlink());
      if (status.isSymlink()) {
        Text.writeString(out, status.getSymlink().toString());
      }
      return true;
    }
  }
}
