package dev.crossfade.patch.formats.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.patch.common.Formats;
import dev.crossfade.patch.common.PrivateMembers;
import dev.crossfade.patch.common.storage.StorageMarker;
import dev.crossfade.patch.common.storage.StorageReports;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.VersionProto;
import org.apache.hadoop.yarn.server.nodemanager.recovery.NMLeveldbStateStoreService;
import org.apache.hadoop.yarn.server.records.Version;
import org.apache.hadoop.yarn.server.records.impl.pb.VersionPBImpl;
import org.apache.hadoop.yarn.server.utils.LeveldbIterator;
import org.iq80.leveldb.DB;
import org.iq80.leveldb.DBException;
import org.iq80.leveldb.WriteBatch;
import org.jspecify.annotations.Nullable;

/** Reads and writes the LevelDB of a NodeManager's state store, from within that store. */
final class NmStateDb {
  static final String MARK_UNHEALTHY = "markStoreUnHealthy";
  private static final String VERSION_KEY = "nm-schema-version";

  private NmStateDb() {}

  /**
   * Marks the store, and gives it back 2.7's version if a start without the agent has replaced
   * that. Returns whether it is kept for any Hadoop 2.
   */
  static boolean open(Service store, DB db) throws IOException {
    Configuration conf = store.getConfig();
    String marked = StorageMarker.lineIn(get(store, db, StorageMarker.KEY));
    // Hadoop 3 recovers all from a store that is kept for 2.7, so a store in doubt is kept so.
    boolean mayBe27 =
        isKeptFor27(store, db)
            || (marked.equals(StorageMarker.NONE)
                && !Formats.namedLine(conf).equals(StorageMarker.V2_10));
    String line = StorageMarker.lineToKeep(conf, mayBe27 ? StorageMarker.V2_7 : marked);
    boolean kept = !line.equals(StorageMarker.NONE);
    Map<String, byte @Nullable []> changes = new HashMap<>();
    if (!line.equals(marked)) {
      changes.put(StorageMarker.KEY, kept ? StorageMarker.of(line) : null);
    }
    // Another major version is Hadoop's to refuse.
    if (line.equals(StorageMarker.V2_7) && versionIn(store, db).isCompatibleTo(versionOf27())) {
      changes.put(VERSION_KEY, ((VersionPBImpl) versionOf27()).getProto().toByteArray());
    }
    write(store, db, changes);
    StorageReports.ofWhole(
        line, kept ? StorageReports.CAN_GO_BACK : StorageMarker.whyNotKept(conf));
    return kept;
  }

  /** Each Hadoop stamps the store when it starts, and 2.10 with the same version as Hadoop 3. */
  static boolean isKeptFor27(Service store, DB db) throws IOException {
    return Formats.areOld(store.getConfig()) && versionIn(store, db).equals(versionOf27());
  }

  /** A new store may have to go back to any Hadoop 2, so it counts as the oldest. */
  private static Version versionIn(Service store, DB db) throws IOException {
    byte[] stored = get(store, db, VERSION_KEY);
    return stored == null ? versionOf27() : new VersionPBImpl(VersionProto.parseFrom(stored));
  }

  static Version versionOf27() {
    return Version.newInstance(1, 0);
  }

  static byte @Nullable [] get(Service store, DB db, String key) throws IOException {
    try {
      return db.get(bytes(key));
    } catch (DBException e) {
      throw failure(store, e);
    }
  }

  /** The values below a prefix, by the rest of their keys. */
  static Map<String, byte[]> read(DB db, String prefix) throws IOException {
    try (LeveldbIterator keys = seek(db, prefix)) {
      return read(keys, prefix);
    }
  }

  static Map<String, byte[]> read(LeveldbIterator keys, String prefix) {
    Map<String, byte[]> values = new HashMap<>();
    while (keys.hasNext()) {
      String key = new String(keys.peekNext().getKey(), UTF_8);
      if (!key.startsWith(prefix)) {
        break;
      }
      values.put(key.substring(prefix.length()), keys.next().getValue());
    }
    return values;
  }

  static LeveldbIterator seek(DB db, String prefix) {
    LeveldbIterator keys = new LeveldbIterator(db);
    keys.seek(bytes(prefix));
    return keys;
  }

  static void deleteAll(Service store, DB db, String prefix) throws IOException {
    Map<String, byte @Nullable []> changes = new HashMap<>();
    for (String rest : read(db, prefix).keySet()) {
      changes.put(prefix + rest, null);
    }
    write(store, db, changes);
  }

  /** All or nothing. A null value deletes its key. */
  static void write(Service store, DB db, Map<String, byte @Nullable []> changes)
      throws IOException {
    try (WriteBatch batch = db.createWriteBatch()) {
      for (Map.Entry<String, byte @Nullable []> change : changes.entrySet()) {
        if (change.getValue() == null) {
          batch.delete(bytes(change.getKey()));
        } else {
          batch.put(bytes(change.getKey()), change.getValue());
        }
      }
      db.write(batch);
    } catch (DBException e) {
      throw failure(store, e);
    }
  }

  /** A node that cannot store its state must stop taking work, as it does on stock Hadoop. */
  private static IOException failure(Service store, DBException cause) {
    IOException failure = new IOException(cause);
    try {
      PrivateMembers.call(NMLeveldbStateStoreService.class, store, MARK_UNHEALTHY, cause);
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
    return failure;
  }

  static byte[] bytes(Object text) {
    return text.toString().getBytes(UTF_8);
  }
}
