package dev.crossfade.it.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainerRequest;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.apache.hadoop.yarn.server.nodemanager.recovery.NMLeveldbStateStoreService;
import org.apache.hadoop.yarn.server.nodemanager.recovery.NMStateStoreService;
import org.apache.hadoop.yarn.server.nodemanager.recovery.NMStateStoreService.RecoveredContainerState;

/** Prints what a NodeManager of any version recovers of its containers, then the store's keys. */
public final class ReadNodeState {
  private static final List<String> DETAILS =
      List.of(
          "Status",
          "ExitCode",
          "Killed",
          "Diagnostics",
          "RecoveryType",
          "Version",
          "StartTime",
          "RemainingRetryAttempts",
          "RestartTimes",
          "WorkDir",
          "LogDir");

  private ReadNodeState() {}

  /**
   * The arguments are the recovery directory, the formats, and any containers to remove at the end.
   */
  public static void main(String[] arguments) throws Exception {
    try (NMStateStoreService store = open(arguments)) {
      for (RecoveredContainerState container : containersOf(store)) {
        System.out.println(describe(container));
      }
      for (String id : List.of(arguments).subList(2, arguments.length)) {
        store.removeContainer(ContainerId.fromString(id));
      }
      printKeys(store);
    }
  }

  static NMStateStoreService open(String[] arguments) {
    Configuration conf = new YarnConfiguration();
    conf.set(YarnConfiguration.NM_RECOVERY_DIR, arguments[0]);
    conf.set("crossfade.formats", arguments[1]);
    NMStateStoreService store = new NMLeveldbStateStoreService();
    store.init(conf);
    store.start();
    return store;
  }

  private static List<RecoveredContainerState> containersOf(NMStateStoreService store)
      throws Exception {
    List<RecoveredContainerState> containers = new ArrayList<>();
    if (call(store, "loadContainersState").orElse(null) instanceof List<?> all) {
      all.forEach(container -> containers.add((RecoveredContainerState) container));
      return containers;
    }
    try (var iterator = store.getContainerStateIterator()) {
      while (iterator.hasNext()) {
        containers.add(iterator.next());
      }
    }
    return containers;
  }

  @SuppressWarnings("deprecation") // The replacement of getMemory is not in Hadoop 2.7.
  private static String describe(RecoveredContainerState container) throws Exception {
    StartContainerRequest request = container.getStartRequest();
    ContainerTokenIdentifier token = new ContainerTokenIdentifier();
    token.readFields(streamOf(request.getContainerToken().getIdentifier()));
    Credentials credentials = new Credentials();
    credentials.readTokenStorageStream(streamOf(request.getContainerLaunchContext().getTokens()));
    StringBuilder line = new StringBuilder(token.getContainerID().toString());
    line.append(" Memory=").append(token.getResource().getMemory());
    line.append(" Secrets=").append(credentials.numberOfSecretKeys());
    for (String detail : DETAILS) {
      call(container, "get" + detail).ifPresent(value -> line.append(" " + detail + "=" + value));
    }
    if (call(container, "getResourceMappings").isPresent()) {
      line.append(" Devices=").append(container.getResourceMappings().getAssignedResources("gpu"));
    }
    return line.toString();
  }

  private static DataInputStream streamOf(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.limit()];
    buffer.get(0, bytes);
    return new DataInputStream(new ByteArrayInputStream(bytes));
  }

  private static void printKeys(NMStateStoreService store) throws Exception {
    Field db = store.getClass().getDeclaredField("db");
    db.setAccessible(true);
    Iterator<?> keys = ((Iterable<?>) db.get(store)).iterator();
    call(keys, "seekToFirst");
    keys.forEachRemaining(
        entry ->
            System.out.println(
                "key " + new String((byte[]) ((Map.Entry<?, ?>) entry).getKey(), UTF_8)));
    call(keys, "close");
  }

  /** Empty if this Hadoop has no such method. */
  private static Optional<Object> call(Object target, String method) throws Exception {
    try {
      return Optional.ofNullable(target.getClass().getMethod(method).invoke(target));
    } catch (NoSuchMethodException e) {
      return Optional.empty();
    }
  }
}
