package dev.crossfade.patch.formats.yarn;

import dev.crossfade.patch.common.Formats;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainerRequest;
import org.apache.hadoop.yarn.api.protocolrecords.impl.pb.StartContainerRequestPBImpl;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.Token;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainerRequestProto;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.apache.hadoop.yarn.server.utils.LeveldbIterator;
import org.iq80.leveldb.DB;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Where each key of a container lives: in Hadoop's own place, or aside. A method that returns false
 * has left the work to Hadoop.
 */
final class ContainerKeys {
  static final String RESTART_TIMES = "/restartTimes";
  static final String ASSIGNED = "/assignedResources_";
  private static final String REQUEST = "/request";
  private static final String START_TIME = "/starttime";
  private static final String VERSION = "/version";
  private static final String UPDATE_TOKEN = "/updateToken";
  private static final String QUEUED = "/queued";
  private static final String PAUSED = "/paused";
  private static final String RETRIES = "/remainingRetryAttempts";
  private static final String WORK_DIR = "/workdir";
  private static final String LOG_DIR = "/logdir";

  private static final String KEYS_OF_27 = ".*/(request|diagnostics|launched|killed|exitcode)";

  private static final String STOCK = "ContainerManager/containers/";
  private static final String ASIDE = "Crossfade/containers/";

  /** As long as {@link #STOCK}, since Hadoop finds the container's id by its position. */
  private static final String JOINED = "Crossfade/joined-containers/";

  private ContainerKeys() {}

  static String suffixOf(String method) {
    switch (method.replaceFirst("(store|remove)Container", "")) {
      case "Queued":
        return QUEUED;
      case "Paused":
        return PAUSED;
      case "RemainingRetryAttempts":
        return RETRIES;
      case "RestartTimes":
        return RESTART_TIMES;
      case "WorkDir":
        return WORK_DIR;
      case "LogDir":
        return LOG_DIR;
      default:
        throw new IllegalArgumentException(method);
    }
  }

  /** Hadoop 2.10 needs the keys that it knows, which are all but one. */
  private static boolean belongsAside(Service store, DB db, String key) throws IOException {
    return key.endsWith(RESTART_TIMES)
        ? Formats.areOld(store.getConfig())
        : NmStateDb.isKeptFor27(store, db);
  }

  static boolean start(
      Service store,
      DB db,
      ContainerId container,
      int version,
      long startTime,
      StartContainerRequest request)
      throws IOException {
    if (!NmStateDb.isKeptFor27(store, db)) {
      return false;
    }
    Map<String, byte @Nullable []> changes = requestOf(container, version, request);
    changes.put(ASIDE + container + START_TIME, NmStateDb.bytes(startTime));
    NmStateDb.write(store, db, changes);
    return true;
  }

  /** The new size goes into the request, or Hadoop 2.7 would hold the container to its old one. */
  static boolean update(Service store, DB db, ContainerId container, ContainerTokenIdentifier token)
      throws IOException {
    if (!NmStateDb.isKeptFor27(store, db)) {
      return false;
    }
    byte[] stored = NmStateDb.get(store, db, STOCK + container + REQUEST);
    if (stored != null) {
      StartContainerRequest request = parse(stored);
      replaceToken(request, token.getProto().toByteArray());
      NmStateDb.write(store, db, requestOf(container, token.getVersion(), request));
    }
    return true;
  }

  private static StartContainerRequestPBImpl parse(byte[] request) throws IOException {
    return new StartContainerRequestPBImpl(StartContainerRequestProto.parseFrom(request));
  }

  private static void replaceToken(StartContainerRequest request, byte[] identifier) {
    Token token = request.getContainerToken();
    token.setIdentifier(ByteBuffer.wrap(identifier));
    request.setContainerToken(token);
  }

  private static Map<String, byte @Nullable []> requestOf(
      ContainerId container, int version, StartContainerRequest request) {
    Map<String, byte @Nullable []> changes = new HashMap<>();
    changes.put(
        STOCK + container + REQUEST,
        ((StartContainerRequestPBImpl) request).getProto().toByteArray());
    if (version != 0) {
      changes.put(ASIDE + container + VERSION, NmStateDb.bytes(version));
    }
    return changes;
  }

  /** Where a key is in both places, Hadoop's is thus the later one. */
  static boolean setAside(
      Service store, DB db, ContainerId container, String suffix, byte @Nullable [] value)
      throws IOException {
    if (!belongsAside(store, db, suffix)) {
      return false;
    }
    Map<String, byte @Nullable []> changes = new HashMap<>();
    changes.put(STOCK + container + suffix, null);
    changes.put(ASIDE + container + suffix, value);
    NmStateDb.write(store, db, changes);
    return true;
  }

  /**
   * By name, as a scan would have to skip deleted keys. Assigned devices are left to {@link
   * #cleanUp}.
   */
  static void removeAsideKeys(Service store, DB db, ContainerId container) throws IOException {
    if (Formats.areOld(store.getConfig())) {
      Map<String, byte @Nullable []> changes = new HashMap<>();
      for (String suffix :
          Arrays.asList(
              START_TIME, VERSION, QUEUED, PAUSED, RETRIES, RESTART_TIMES, WORK_DIR, LOG_DIR)) {
        changes.put(ASIDE + container + suffix, null);
      }
      NmStateDb.write(store, db, changes);
    }
  }

  /** Stores anew, in one batch, what a NodeManager without the agent has left in Hadoop's place. */
  static void repair(Service store, DB db) throws IOException {
    boolean for27 = NmStateDb.isKeptFor27(store, db);
    Map<String, byte[]> stock = NmStateDb.read(db, STOCK);
    Map<String, byte @Nullable []> changes = new HashMap<>();
    for (Map.Entry<String, byte[]> entry : stock.entrySet()) {
      String key = entry.getKey();
      if (key.endsWith(REQUEST)) {
        StartContainerRequestPBImpl request = parse(entry.getValue());
        byte[] update = for27 ? stock.get(key.replace(REQUEST, UPDATE_TOKEN)) : null;
        if (update != null) {
          replaceToken(request, update);
        }
        if (LaunchTokens.toOldFormat(request.getContainerLaunchContext()) || update != null) {
          changes.put(STOCK + key, request.getProto().toByteArray());
        }
      } else if (!key.matches(KEYS_OF_27) && belongsAside(store, db, key)) {
        changes.put(STOCK + key, null);
        changes.put(ASIDE + key, key.endsWith(UPDATE_TOKEN) ? null : entry.getValue());
      }
    }
    if (!changes.isEmpty()) {
      NmStateDb.write(store, db, changes);
      LoggerFactory.getLogger("Crossfade")
          .warn("Crossfade has returned this node's containers to Hadoop 2's formats");
    }
  }

  /**
   * Drops the keys of containers that are gone, and after the commit moves the rest to their place.
   */
  static void cleanUp(Service store, DB db) throws IOException {
    NmStateDb.deleteAll(store, db, JOINED);
    Map<String, byte @Nullable []> changes = new HashMap<>();
    for (Map.Entry<String, byte[]> entry : NmStateDb.read(db, ASIDE).entrySet()) {
      String key = entry.getKey();
      String container = key.substring(0, key.indexOf('/'));
      if (NmStateDb.get(store, db, STOCK + container + REQUEST) == null
          || NmStateDb.get(store, db, STOCK + key) != null) {
        changes.put(ASIDE + key, null);
      } else if (!belongsAside(store, db, key)) {
        changes.put(ASIDE + key, null);
        changes.put(STOCK + key, entry.getValue());
      }
    }
    NmStateDb.write(store, db, changes);
  }

  /**
   * Copies both parts of the container at the iterator to one prefix, which it returns, and moves
   * the iterator on. Returns null if nothing is aside.
   */
  static @Nullable String join(Service store, DB db, LeveldbIterator keys, String prefix)
      throws IOException {
    String container = prefix.substring(STOCK.length());
    Map<String, byte[]> values = NmStateDb.read(db, ASIDE + container);
    if (values.isEmpty()) {
      return null;
    }
    values.putAll(NmStateDb.read(keys, prefix));
    Map<String, byte @Nullable []> changes = new HashMap<>();
    for (Map.Entry<String, byte[]> value : values.entrySet()) {
      changes.put(JOINED + container + value.getKey(), value.getValue());
    }
    NmStateDb.write(store, db, changes);
    return JOINED + container;
  }
}
