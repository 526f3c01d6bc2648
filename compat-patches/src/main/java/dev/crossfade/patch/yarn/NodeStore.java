package dev.crossfade.patch.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.patch.conf.Formats;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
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
final class NodeStore {
  static final String MARK_UNHEALTHY = "markStoreUnHealthy";
  private static final String VERSION_KEY = "nm-schema-version";

  private NodeStore() {}

  /** Each Hadoop stamps the store when it starts, and 2.10 with the same version as Hadoop 3. */
  static boolean isKeptFor27(Service store, DB db) throws IOException {
    if (!Formats.areOld(store.getConfig())) {
      return false;
    }
    byte[] stored = get(store, db, VERSION_KEY);
    return stored == null
        || new VersionPBImpl(VersionProto.parseFrom(stored)).equals(versionOf27());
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
      Method mark =
          NMLeveldbStateStoreService.class.getDeclaredMethod(MARK_UNHEALTHY, DBException.class);
      mark.invoke(store, cause);
    } catch (ReflectiveOperationException e) {
      failure.addSuppressed(e);
    }
    return failure;
  }

  static byte[] bytes(Object text) {
    return text.toString().getBytes(UTF_8);
  }
}
