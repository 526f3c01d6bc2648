package dev.crossfade.patch.formats.namenode;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hdfs.server.namenode.FsImageProto.INodeSection;
import org.apache.hadoop.hdfs.server.namenode.FsImageProto.StringTableSection;
import org.apache.hadoop.hdfs.server.namenode.SerialNumberManager;
import org.jspecify.annotations.Nullable;

/**
 * Numbers users, groups and the names of extended attributes as Hadoop 2 does: in one table, from
 * 1, with no gap. Hadoop 3 numbers each kind apart, and loads either.
 *
 * <p>The numbers live in Hadoop's unused {@code GLOBAL} table, where the class that writes inodes
 * and the class that writes the table both see them.
 */
final class LegacyStringTable {
  private static final int MAX_ID = (1 << 24) - 1;
  private static final int USER_SHIFT = 40;
  private static final int GROUP_SHIFT = 16;

  /** In an ACL's entry and in an extended attribute alike. */
  private static final int NAME_SHIFT = 6;

  private static final int ACL_TYPE_SHIFT = 3;
  private static final int ACL_TYPE_USER = 0;

  private static final int MODE_MASK = (1 << GROUP_SHIFT) - 1;

  /** Each storage directory's image is saved by a thread of its own. */
  private static @Nullable ThreadLocal<@Nullable Map<String, Integer>> idsOfThread;

  private LegacyStringTable() {}

  static void begin(boolean inUse) {
    synchronized (SerialNumberManager.GLOBAL) {
      if (idsOfThread == null) {
        idsOfThread = new ThreadLocal<>();
      }
      idsOfThread.set(inUse ? new HashMap<>() : null);
    }
  }

  /** Whether this thread is saving an image in the old layout. */
  static boolean isInUse() {
    return idsOfThread != null && idsOfThread.get() != null;
  }

  /** Renumbers an owner, group and mode, if this thread is saving the old layout. */
  static long permissionOf(long packed) {
    return isInUse() ? ownersOf(packed) | (packed & MODE_MASK) : packed;
  }

  private static long ownersOf(long packed) {
    int user = (int) (packed >>> USER_SHIFT);
    int group = (int) (packed >>> GROUP_SHIFT) & MAX_ID;
    return ((long) idOf(SerialNumberManager.USER.getString(user)) << USER_SHIFT)
        | ((long) idOf(SerialNumberManager.GROUP.getString(group)) << GROUP_SHIFT);
  }

  static void renumber(INodeSection.AclFeatureProto.Builder acl) {
    for (int i = 0; i < acl.getEntriesCount(); i++) {
      int entry = acl.getEntries(i);
      boolean ofUser = ((entry >> ACL_TYPE_SHIFT) & 3) == ACL_TYPE_USER;
      acl.setEntries(
          i, renumber(entry, ofUser ? SerialNumberManager.USER : SerialNumberManager.GROUP));
    }
  }

  static void renumber(INodeSection.XAttrFeatureProto.Builder xattrs) {
    for (int i = 0; i < xattrs.getXAttrsCount(); i++) {
      INodeSection.XAttrCompactProto xattr = xattrs.getXAttrs(i);
      xattrs.setXAttrs(
          i, xattr.toBuilder().setName(renumber(xattr.getName(), SerialNumberManager.XATTR)));
    }
  }

  private static int renumber(int packed, SerialNumberManager kind) {
    int id = idOf(kind.getString((packed >> NAME_SHIFT) & MAX_ID));
    return (packed & ~(MAX_ID << NAME_SHIFT)) | (id << NAME_SHIFT);
  }

  private static int idOf(@Nullable String name) {
    if (name == null) {
      return 0;
    }
    Map<String, Integer> ids = requireNonNull(requireNonNull(idsOfThread).get());
    Integer id = ids.get(name);
    if (id == null) {
      // Two threads that add a name at once would leave a gap.
      synchronized (SerialNumberManager.GLOBAL) {
        id = SerialNumberManager.GLOBAL.getSerialNumber(name);
      }
      if (id > MAX_ID) {
        throw new IllegalStateException("Hadoop 2's image holds only " + MAX_ID + " names");
      }
      ids.put(name, id);
    }
    return id;
  }

  static void writeTo(OutputStream out) throws IOException {
    List<StringTableSection.Entry> entries = new ArrayList<>();
    synchronized (SerialNumberManager.GLOBAL) {
      for (Map.Entry<Integer, String> name : SerialNumberManager.getStringTable()) {
        // The other tables mark their numbers in the top bits.
        if ((name.getKey() & ~MAX_ID) == 0) {
          entries.add(
              StringTableSection.Entry.newBuilder()
                  .setId(name.getKey())
                  .setStr(name.getValue())
                  .build());
        }
      }
    }
    StringTableSection.newBuilder().setNumEntry(entries.size()).build().writeDelimitedTo(out);
    for (StringTableSection.Entry entry : entries) {
      entry.writeDelimitedTo(out);
    }
  }
}
