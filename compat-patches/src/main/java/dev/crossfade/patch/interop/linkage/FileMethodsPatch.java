package dev.crossfade.patch.interop.linkage;

import static dev.crossfade.patch.common.OldJobs.restoring;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.Restored;
import dev.crossfade.patch.common.OldJobs;
import dev.crossfade.patch.common.PrivateMembers;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.commons.logging.Log;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Syncable;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Code that was built for Hadoop 2 dies with {@code NoSuchMethodError} at these methods of the file
 * system's API. This puts them back, with Hadoop 2's behaviour.
 */
final class FileMethodsPatch extends Patch {
  private static final String VIEW = "fs.viewfs.ViewFileSystem";

  FileMethodsPatch() {
    super(
        Declaration.interop("file-methods").since(ReleaseLine.V3_3),
        OldJobs.onHadoop3(Change.overridable("fs.FileStatus", "isDir")),
        restoring("fs.FileUtil", OfFileUtil.class),
        restoring(VIEW, OfView.class).assuming(VIEW, "fsState", "getUriPath", "targetFileSystem"),
        restoring("fs.Syncable", OfSyncable.class),
        restoring("fs.FSDataOutputStream", OfOutputStream.class),
        restoring("io.IOUtils", OfIoUtils.class),
        restoring("hdfs.DistributedFileSystem", OfHdfs.class),
        restoring("hdfs.protocol.LocatedBlock", OfLocatedBlock.class));
  }

  static final class OfFileUtil {
    @Restored.Static
    static boolean copyMerge(
        FileSystem from,
        Path directory,
        FileSystem to,
        Path target,
        boolean deleteSource,
        Configuration conf,
        @Nullable String afterEach)
        throws IOException {
      Path merged = checkDest(directory.getName(), to, target, false);
      if (!from.getFileStatus(directory).isDirectory()) {
        return false;
      }
      try (OutputStream out = to.create(merged)) {
        FileStatus[] parts = from.listStatus(directory);
        Arrays.sort(parts);
        for (FileStatus part : parts) {
          if (part.isFile()) {
            try (InputStream in = from.open(part.getPath())) {
              IOUtils.copyBytes(in, out, conf, false);
            }
            if (afterEach != null) {
              out.write(afterEach.getBytes(UTF_8));
            }
          }
        }
      }
      return !deleteSource || from.delete(directory, true);
    }

    static native Path checkDest(String name, FileSystem files, Path target, boolean overwrite)
        throws IOException;
  }

  static final class OfView {
    @Restored.Instance
    static @Nullable Path getTrashCanLocation(ViewFileSystem view, Path path) throws IOException {
      Object mounts = PrivateMembers.read(ViewFileSystem.class, view, "fsState");
      Class<?> tree = mounts.getClass().getSuperclass();
      Object mount =
          requireNonNull(
              PrivateMembers.call(tree, mounts, "resolve", getUriPath(view, path), true));
      return (Boolean) PrivateMembers.get(mount.getClass(), mount, "isInternalDir")
          ? null
          : ((FileSystem) PrivateMembers.fieldOf(mount, "targetFileSystem")).getHomeDirectory();
    }

    @Restored.Own
    static native String getUriPath(ViewFileSystem view, Path path);
  }

  /** As a default method it reaches every stream, and yields to one that has its own. */
  static final class OfSyncable {
    @Restored.Instance
    static void sync(Syncable stream) throws IOException {
      stream.hflush();
    }
  }

  static final class OfOutputStream {
    @Restored.Instance
    static void construct(FSDataOutputStream stream, OutputStream out) {
      construct(stream, out, null);
    }

    @Restored.Own
    static native void construct(
        FSDataOutputStream stream, OutputStream out, FileSystem.@Nullable Statistics statistics);
  }

  static final class OfIoUtils {
    @Restored.Static
    static void cleanup(@Nullable Log log, @Nullable Closeable... streams) {
      for (Closeable stream : streams) {
        try {
          if (stream != null) {
            stream.close();
          }
        } catch (IOException e) {
          if (log != null) {
            log.debug("Cannot close " + stream, e);
          }
        }
      }
    }
  }

  static final class OfHdfs {
    @Restored.Instance
    static long getRawCapacity(DistributedFileSystem hdfs) throws IOException {
      return hdfs.getStatus().getCapacity();
    }

    @Restored.Instance
    static long getRawUsed(DistributedFileSystem hdfs) throws IOException {
      return hdfs.getStatus().getUsed();
    }

    @Restored.Instance
    static long getUnderReplicatedBlocksCount(DistributedFileSystem hdfs) throws IOException {
      return hdfs.getLowRedundancyBlocksCount();
    }
  }

  /** Only the return type has changed. HBase 1 calls it. */
  static final class OfLocatedBlock {
    @Restored.Instance
    static DatanodeInfo[] getLocations(LocatedBlock block) {
      return block.getLocations();
    }
  }
}
