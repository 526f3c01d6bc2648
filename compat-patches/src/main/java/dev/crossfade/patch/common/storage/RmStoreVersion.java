package dev.crossfade.patch.common.storage;

import dev.crossfade.patch.common.PrivateMembers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.VersionProto;
import org.apache.hadoop.yarn.server.records.Version;
import org.apache.hadoop.yarn.server.records.impl.pb.VersionPBImpl;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStore;
import org.jspecify.annotations.Nullable;

/**
 * The version in a ResourceManager's store, which is the one record that all three kinds of store
 * share. Hadoop rewrites it only if its numbers are not Hadoop's own. So the marker is an unknown
 * Protobuf field behind Hadoop 3's numbers, which Hadoop 2.7 accepts too.
 */
public final class RmStoreVersion {
  public static final String OWNER = "yarn.server.resourcemanager.recovery.RMStateStore";
  public static final String LOAD = "loadVersion";
  public static final String STORE = "storeVersion";
  public static final String CURRENT = "getCurrentVersion";

  private RmStoreVersion() {}

  /** The line that the stored version shows, by its numbers or by its marker. */
  public static String lineOf(RMStateStore store) throws IOException {
    Version stored = (Version) PrivateMembers.call(RMStateStore.class, store, LOAD);
    return stored != null && isOf27(store, stored) ? StorageMarker.V2_7 : markerIn(stored);
  }

  /**
   * Marks the store, or removes its marker. Returns false, and changes nothing, if the version is
   * left to Hadoop: the store has no marker and gets none, or is of an unknown kind or version.
   */
  public static boolean mark(RMStateStore store, String line) throws IOException {
    Version stored = (Version) PrivateMembers.call(RMStateStore.class, store, LOAD);
    if (minorVersionOfHadoop3(store) == 0 || (stored != null && stored.getMajorVersion() != 1)) {
      return false;
    }
    if (!markerIn(stored).equals(line)) {
      write(store, stampOf(store, line));
    }
    return !line.equals(StorageMarker.NONE);
  }

  private static boolean isOf27(RMStateStore store, Version version) {
    int minor = version.getMinorVersion();
    return version.getMajorVersion() == 1 && minor <= 2 && minor < minorVersionOfHadoop3(store);
  }

  /** The same from 2.10 to 3.5, or 0 for another kind of store. */
  private static int minorVersionOfHadoop3(RMStateStore store) {
    for (Class<?> kind = store.getClass(); kind != null; kind = kind.getSuperclass()) {
      switch (kind.getSimpleName()) {
        case "ZKRMStateStore":
          return 5;
        case "FileSystemRMStateStore":
          return 3;
        case "LeveldbRMStateStore":
          return 1;
        default:
          break;
      }
    }
    return 0;
  }

  private static String markerIn(@Nullable Version version) throws IOException {
    return StorageMarker.lineIn(version == null ? null : bytesOf(version));
  }

  private static VersionProto stampOf(RMStateStore store, String line) throws IOException {
    ByteArrayOutputStream stamp = new ByteArrayOutputStream();
    stamp.write(bytesOf(Version.newInstance(1, minorVersionOfHadoop3(store))));
    if (!line.equals(StorageMarker.NONE)) {
      byte[] marker = StorageMarker.of(line);
      byte[] field1999 = {(byte) 0xFA, 0x7C, (byte) marker.length};
      stamp.write(field1999);
      stamp.write(marker);
    }
    return VersionProto.parseFrom(stamp.toByteArray());
  }

  private static byte[] bytesOf(Version version) {
    return ((VersionPBImpl) version).getProto().toByteArray();
  }

  /** A store writes no version but its constant, so that holds the stamp for a moment. */
  private static void write(RMStateStore store, VersionProto stamp) throws IOException {
    VersionPBImpl constant =
        (VersionPBImpl)
            Objects.requireNonNull(PrivateMembers.call(RMStateStore.class, store, CURRENT));
    VersionProto own = constant.getProto();
    PrivateMembers.write(VersionPBImpl.class, constant, "proto", stamp);
    try {
      PrivateMembers.call(RMStateStore.class, store, STORE);
    } finally {
      PrivateMembers.write(VersionPBImpl.class, constant, "proto", own);
    }
  }
}
