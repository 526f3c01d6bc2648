package dev.crossfade.patch.extras.datanode;

import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.Names;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.DatanodeUtil;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Counts the bytes in the trash of each disk and block pool. */
final class TrashLimit {
  /**
   * A system property, because each patched class has its own copy of our fields and links to no
   * class of ours. The DataNode reads the setting, and its deletion tasks have no field for it.
   */
  private static final String BYTES = "crossfade.internal.trash-bytes";

  private static final long UNKNOWN = -1;

  private static @Nullable Map<String, AtomicLong> usages;
  private static boolean warned;

  private TrashLimit() {}

  static void configure(String setting) {
    if (setting.isEmpty()) {
      System.clearProperty(BYTES);
    } else {
      System.setProperty(BYTES, String.valueOf(parse(setting)));
    }
  }

  /** A bare number is refused: who writes 500 and means gigabytes would lose the rollback. */
  static long parse(String setting) {
    Matcher size = Pattern.compile("(?i)0|(\\d{1,6})\\h*([kmgt])i?b?").matcher(setting);
    if (!size.matches()) {
      throw new IllegalArgumentException(
          Names.TRASH_LIMIT + " must be 0, or a whole size such as 500g, not '" + setting + "'");
    }
    return size.group(1) == null
        ? 0
        : TraditionalBinaryPrefix.string2long(size.group(1) + size.group(2));
  }

  /** The count of the trash that holds this directory, or null if there is no limit. */
  static @Nullable AtomicLong usageOf(String directory) {
    if (Long.getLong(BYTES) == null) {
      return null;
    }
    File trash = new File(directory.replaceFirst("^(.*/BP-[^/]+/trash)/.*", "$1"));
    AtomicLong usage = counterOf(trash.getPath());
    synchronized (usage) {
      // A restart finds the trash as it was, and a finalize removes it.
      if (usage.get() == UNKNOWN || !trash.exists()) {
        usage.set(FileUtil.getDU(trash));
      }
    }
    return usage;
  }

  private static synchronized AtomicLong counterOf(String trash) {
    if (usages == null) {
      usages = new HashMap<>();
    }
    usages.putIfAbsent(trash, new AtomicLong(UNKNOWN));
    return requireNonNull(usages.get(trash));
  }

  /** Takes a block that has just entered the trash. Returns false if it should go, and cannot. */
  static boolean keepOrDelete(ExtendedBlock block, String directory, AtomicLong usage) {
    File data = new File(directory, block.getBlockName());
    File meta =
        new File(
            directory, DatanodeUtil.getMetaName(block.getBlockName(), block.getGenerationStamp()));
    long size = data.length() + meta.length();
    synchronized (usage) {
      if (usage.get() + size <= Long.getLong(BYTES)) {
        usage.addAndGet(size);
        return true;
      }
    }
    if (!warned) {
      warned = true;
      LoggerFactory.getLogger(DataNode.class)
          .warn(
              "Crossfade: the trash has reached {}, and deleted blocks are no longer"
                  + " kept. A rollback could not restore them. A downgrade loses nothing.",
              Names.TRASH_LIMIT);
    }
    return data.delete() && meta.delete();
  }
}
