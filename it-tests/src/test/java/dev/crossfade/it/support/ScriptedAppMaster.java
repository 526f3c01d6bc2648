package dev.crossfade.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.client.api.NMTokenCache;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.Records;

/**
 * A real application whose containers run {@code probe.sh}. The test takes its ApplicationMaster's
 * token and plays that part, so it can start a container on the node and at the moment it chooses.
 */
public final class ScriptedAppMaster {
  private static final Resource SIZE = Resource.newInstance(128, 1);

  private final Yarn yarn;
  private final String user;
  private final ApplicationId id;
  private final boolean unmanaged;
  private final List<Container> spare = new ArrayList<>();
  private final Map<ContainerId, ContainerStatus> ended = new HashMap<>();
  private AMRMClient<AMRMClient.ContainerRequest> scheduler;
  private NMClient nodes;
  private Token<?> masterToken;

  ScriptedAppMaster(Yarn yarn, ContainerSpec spec) throws Exception {
    this.yarn = yarn;
    this.user = spec.user;
    try (YarnClient client = as(UserGroupInformation.createRemoteUser(user), yarn::connect)) {
      ApplicationSubmissionContext application =
          client.createApplication().getApplicationSubmissionContext();
      application.setResource(SIZE);
      application.setAMContainerSpec(contextOf(spec));
      spec.changes.forEach(change -> change.accept(application));
      unmanaged = application.getUnmanagedAM();
      id = application.getApplicationId();
      submit(client, application);
    }
  }

  /** The client throws if the launcher has refused every attempt before its first look. */
  private static void submit(YarnClient client, ApplicationSubmissionContext application)
      throws IOException, YarnException {
    try {
      client.submitApplication(application);
    } catch (YarnException e) {
      if (!e.getMessage().matches("(?s)Failed to submit.*Crossfade: .*")) {
        throw e;
      }
    }
  }

  private ContainerLaunchContext contextOf(ContainerSpec spec) {
    ContainerLaunchContext context = Records.newRecord(ContainerLaunchContext.class);
    context.setEnvironment(new HashMap<>(spec.environment));
    context.setLocalResources(spec.resources);
    String probe =
        yarn.probe + " " + yarn.reports + " <LOG_DIR> " + String.join(" ", spec.arguments);
    context.setCommands(List.of(Objects.requireNonNullElse(spec.command, probe)));
    return context;
  }

  public ApplicationId id() {
    return id;
  }

  public ApplicationReport report() throws Exception {
    return yarn.client().getApplicationReport(id);
  }

  public Probe master() throws Exception {
    return master(1);
  }

  /** Waits for the ApplicationMaster of an attempt to have run. */
  public Probe master(int attempt) throws Exception {
    await()
        .failFast(
            () ->
                assertThat(report().getFinalApplicationStatus())
                    .as(report().getDiagnostics())
                    .isEqualTo(FinalApplicationStatus.UNDEFINED))
        .until(() -> mastersThatRan().stream().anyMatch(probe -> attemptOf(probe) == attempt));
    return mastersThatRan().stream()
        .filter(probe -> attemptOf(probe) == attempt)
        .findFirst()
        .orElseThrow();
  }

  private static int attemptOf(Probe probe) {
    return probe.container().getApplicationAttemptId().getAttemptId();
  }

  public List<Probe> mastersThatRan() {
    return Stream.of(yarn.reports.toFile().list())
        .map(ContainerId::fromString)
        .filter(container -> container.getApplicationAttemptId().getApplicationId().equals(id))
        .map(this::probeOf)
        // The ResourceManager gives this variable to ApplicationMasters alone.
        .filter(probe -> probe.hasRun() && probe.environment().containsKey("APP_SUBMIT_TIME_ENV"))
        .toList();
  }

  /** Waits for the application to fail without having run, and returns its diagnostics. */
  public String refusal() throws Exception {
    await()
        .failFast(() -> assertThat(mastersThatRan()).isEmpty())
        .until(() -> report().getYarnApplicationState() == YarnApplicationState.FAILED);
    return report().getDiagnostics();
  }

  public Probe worker(String node) throws Exception {
    return worker(node, new ContainerSpec());
  }

  public Probe worker(String node, ContainerSpec spec) throws Exception {
    return awaitRun(start(allocate(node), spec));
  }

  public Probe awaitRun(Probe probe) {
    await().failFast(() -> assertThat(endOf(probe)).isNull()).until(probe::hasRun);
    return probe;
  }

  /** Waits for a container to end without having run. */
  public ContainerStatus awaitRefusal(Probe probe) throws Exception {
    await().failFast(probe::hasRun).until(() -> endOf(probe) != null);
    return endOf(probe);
  }

  /** Null until the ResourceManager reports the container's end. */
  public ContainerStatus endOf(Probe probe) throws Exception {
    heartbeat();
    return ended.get(probe.container());
  }

  /** Asks for containers until one is on the node. */
  public Container allocate(String node) throws Exception {
    if (scheduler == null) {
      register();
    }
    Predicate<Container> onNode = container -> container.getNodeId().toString().equals(node);
    while (spare.stream().noneMatch(onNode)) {
      var request = new AMRMClient.ContainerRequest(SIZE, null, null, Priority.newInstance(0));
      int before = spare.size();
      scheduler.addContainerRequest(request);
      await().until(() -> heartbeat() > before);
      scheduler.removeContainerRequest(request);
    }
    Container container = spare.stream().filter(onNode).findFirst().orElseThrow();
    spare.remove(container);
    spare.forEach(other -> scheduler.releaseAssignedContainer(other.getId()));
    spare.clear();
    heartbeat();
    return container;
  }

  public Probe start(Container container, ContainerSpec spec) throws Exception {
    nodes.startContainer(container, contextOf(spec));
    return probeOf(container.getId());
  }

  /** Sends the request again, as a client does that has lost the answer. */
  public void repeatStart(Container container, ContainerSpec spec) throws Exception {
    try (NMClient forgetful = nodeClient(nodes.getNMTokenCache())) {
      forgetful.startContainer(container, contextOf(spec));
    }
  }

  /** Starts a worker that holds the ApplicationMaster's token too, as careless frameworks do. */
  public Probe startWithMasterToken(Container container) throws Exception {
    Credentials credentials = new Credentials();
    credentials.addToken(new Text("master"), new Token<>(masterToken));
    DataOutputBuffer bytes = new DataOutputBuffer();
    credentials.writeTokenStorageToStream(bytes);
    ContainerLaunchContext context = contextOf(new ContainerSpec());
    context.setTokens(ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength()));
    nodes.startContainer(container, context);
    return probeOf(container.getId());
  }

  public void stop(Container container) throws Exception {
    nodes.stopContainer(container.getId(), container.getNodeId());
  }

  /** Ends the application as its ApplicationMaster does. */
  public void finish(FinalApplicationStatus status) throws Exception {
    finish(status, "");
  }

  public void finish(FinalApplicationStatus status, String diagnostics) throws Exception {
    if (scheduler == null) {
      register();
    }
    scheduler.unregisterApplicationMaster(status, diagnostics, "");
  }

  private int heartbeat() throws Exception {
    AllocateResponse response = scheduler.allocate(0);
    spare.addAll(response.getAllocatedContainers());
    response
        .getCompletedContainersStatuses()
        .forEach(status -> ended.put(status.getContainerId(), status));
    return spare.size();
  }

  private void register() throws Exception {
    masterToken = unmanaged ? tokenFromResourceManager() : tokenFromMaster();
    masterToken.setService(ClientRMProxy.getAMRMTokenService(yarn.conf));
    UserGroupInformation master = UserGroupInformation.createRemoteUser(user);
    master.addToken(masterToken);
    NMTokenCache nodeTokens = new NMTokenCache();
    scheduler = AMRMClient.createAMRMClient();
    scheduler.setNMTokenCache(nodeTokens);
    scheduler.init(yarn.conf);
    as(
        master,
        () -> {
          scheduler.start();
          return scheduler.registerApplicationMaster("localhost", 0, "");
        });
    nodes = nodeClient(nodeTokens);
    await().until(() -> report().getYarnApplicationState() == YarnApplicationState.RUNNING);
  }

  private NMClient nodeClient(NMTokenCache tokens) {
    NMClient client = NMClient.createNMClient();
    client.setNMTokenCache(tokens);
    client.cleanupRunningContainersOnStop(false);
    client.init(yarn.conf);
    client.start();
    return client;
  }

  private Token<?> tokenFromResourceManager() throws Exception {
    try (YarnClient client = as(UserGroupInformation.createRemoteUser(user), yarn::connect)) {
      return await().until(() -> client.getAMRMToken(id), Objects::nonNull);
    }
  }

  private Token<?> tokenFromMaster() throws Exception {
    File file = master().directory().resolve("tokens").toFile();
    return Credentials.readTokenStorageFile(file, yarn.conf).getAllTokens().iterator().next();
  }

  private Probe probeOf(ContainerId container) {
    return new Probe(container, yarn.reports.resolve(container.toString()));
  }

  private static <T> T as(UserGroupInformation user, PrivilegedExceptionAction<T> action)
      throws Exception {
    return user.doAs(action);
  }

  public void kill() throws Exception {
    if (scheduler != null) {
      scheduler.stop();
      nodes.stop();
    }
    try {
      yarn.client().killApplication(id);
    } catch (ApplicationNotFoundException forgotten) {
      // It has finished, and the ResourceManager keeps only so many.
    }
  }
}
