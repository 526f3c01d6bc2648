package dev.crossfade.it.programs;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainerRequest;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.Token;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.apache.hadoop.yarn.server.api.ContainerType;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ResourceMappings;
import org.apache.hadoop.yarn.server.nodemanager.recovery.NMStateStoreService;
import org.apache.hadoop.yarn.util.Records;

/** Gives a Hadoop 3 NodeManager's store every kind of key that a container can have. */
public final class WriteNodeState {
  private WriteNodeState() {}

  /** The arguments are the recovery directory and the formats. */
  public static void main(String[] arguments) throws Exception {
    try (NMStateStoreService store = ReadNodeState.open(arguments)) {
      ContainerId busy = start(store, 1);
      store.storeContainerLaunched(busy);
      store.storeContainerPaused(busy);
      store.removeContainerPaused(busy);
      store.storeContainerUpdateToken(busy, identifier(busy, 1, 2048));
      store.storeContainerRemainingRetryAttempts(busy, 3);
      store.storeContainerRestartTimes(busy, List.of(11L, 12L));
      store.storeContainerWorkDir(busy, "/work");
      store.storeContainerLogDir(busy, "/logs");
      store.storeContainerDiagnostics(busy, new StringBuilder("retried"));
      assignDevices(store, busy);

      start(store, 2);

      ContainerId paused = start(store, 3);
      store.storeContainerLaunched(paused);
      store.storeContainerPaused(paused);

      ContainerId done = start(store, 4);
      store.storeContainerLaunched(done);
      store.storeContainerKilled(done);
      store.storeContainerCompleted(done, 143);

      ContainerId gone = start(store, 5);
      store.storeContainerRestartTimes(gone, List.of(13L));
      store.removeContainer(gone);
    }
  }

  private static ContainerId start(NMStateStoreService store, int number) throws IOException {
    ContainerId id = ContainerId.fromString("container_1_0001_01_00000" + number);
    Credentials credentials = new Credentials();
    credentials.addSecretKey(new Text("key"), new byte[] {1});
    DataOutputBuffer tokens = new DataOutputBuffer();
    credentials.writeTokenStorageToStream(
        tokens,
        number == 2
            ? Credentials.SerializedFormat.PROTOBUF
            : Credentials.SerializedFormat.WRITABLE);
    ContainerLaunchContext context = Records.newRecord(ContainerLaunchContext.class);
    context.setTokens(ByteBuffer.wrap(tokens.getData(), 0, tokens.getLength()));
    Token token =
        Token.newInstance(
            identifier(id, 0, 1024).getBytes(),
            ContainerTokenIdentifier.KIND.toString(),
            new byte[] {2},
            "node");
    store.storeContainer(id, 0, 1000L + number, StartContainerRequest.newInstance(context, token));
    store.storeContainerQueued(id);
    return id;
  }

  private static ContainerTokenIdentifier identifier(ContainerId id, int version, int memory) {
    return new ContainerTokenIdentifier(
        id,
        version,
        "node",
        "alice",
        Resource.newInstance(memory, 1),
        0,
        0,
        0,
        Priority.newInstance(0),
        0,
        null,
        "",
        ContainerType.TASK,
        ExecutionType.GUARANTEED);
  }

  private static void assignDevices(NMStateStoreService store, ContainerId id) throws IOException {
    ResourceMappings devices = new ResourceMappings();
    Container container =
        (Container)
            Proxy.newProxyInstance(
                Container.class.getClassLoader(),
                new Class<?>[] {Container.class},
                (self, method, none) -> method.getName().equals("getContainerId") ? id : devices);
    store.storeAssignedResources(container, "gpu", List.of("0", "1"));
    System.out.println("assigned " + devices.getAssignedResources("gpu"));
  }
}
