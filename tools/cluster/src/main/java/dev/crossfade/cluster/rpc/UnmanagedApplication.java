package dev.crossfade.cluster.rpc;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.security.PrivilegedExceptionAction;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.ContainerManagementProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainerRequest;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainersRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.Token;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.apache.hadoop.yarn.util.Records;
import org.jspecify.annotations.Nullable;

/**
 * A YARN application whose ApplicationMaster is this process. No method waits for YARN to act, and
 * requests go to the scheduler as they are, since Hadoop's own clients would look up racks here.
 */
public final class UnmanagedApplication implements Closeable {
  private static final int NODE_CALL_MILLIS = 15_000;

  private final Configuration conf;
  private final ResourceManagerRpc manager;
  private final UserGroupInformation user;
  private final ApplicationId id;
  private final Map<NodeId, Token> nodeTokens = new HashMap<>();
  private @Nullable ApplicationMasterProtocol scheduler;
  private int responseId;

  /** Submits it. */
  public UnmanagedApplication(
      Configuration conf, UserGroupInformation user, String type, String queue) throws IOException {
    this.conf = new YarnConfiguration(conf);
    this.conf.setInt("yarn.rpc.nm-command-timeout", NODE_CALL_MILLIS);
    this.manager = new ResourceManagerRpc(conf);
    this.user = user;
    this.id = as(user, () -> manager.submitUnmanaged(type, queue));
  }

  /** Empty until the ResourceManager has accepted it. Throws if that has rejected it. */
  public Optional<AllocateResponse> allocate(List<ResourceRequest> asks, List<ContainerId> releases)
      throws IOException {
    try {
      ApplicationMasterProtocol registered = scheduler == null ? register() : scheduler;
      if (registered == null) {
        return Optional.empty();
      }
      AllocateResponse response =
          registered.allocate(AllocateRequest.newInstance(responseId, 0, asks, releases, null));
      responseId = response.getResponseId();
      response.getNMTokens().forEach(token -> nodeTokens.put(token.getNodeId(), token.getToken()));
      return Optional.of(response);
    } catch (YarnException e) {
      throw new IOException(e);
    }
  }

  private @Nullable ApplicationMasterProtocol register() throws IOException, YarnException {
    ApplicationReport report = as(user, () -> manager.report(id));
    if (report.getFinalApplicationStatus() != FinalApplicationStatus.UNDEFINED) {
      throw new IOException(report.getDiagnostics());
    }
    if (report.getAMRMToken() == null) {
      return null;
    }
    UserGroupInformation master = UserGroupInformation.createRemoteUser(report.getUser());
    master.addToken(ConverterUtils.convertFromYarn(report.getAMRMToken(), new Text()));
    ApplicationMasterProtocol proxy =
        as(master, () -> ClientRMProxy.createRMProxy(conf, ApplicationMasterProtocol.class));
    try {
      proxy.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("", -1, ""));
    } catch (IOException | YarnException e) {
      RPC.stopProxy(proxy);
      throw e;
    }
    scheduler = proxy;
    return proxy;
  }

  /** Returns why the NodeManager refuses, if it does. Throws if the call does not get through. */
  public Optional<String> start(Container container, String command) throws IOException {
    NodeId node = container.getNodeId();
    Token token = nodeTokens.get(node);
    if (token == null) {
      throw new IOException("the ResourceManager gave no token for " + node);
    }
    InetSocketAddress address = NetUtils.createSocketAddr(node.toString());
    UserGroupInformation attempt =
        UserGroupInformation.createRemoteUser(
            container.getId().getApplicationAttemptId().toString());
    attempt.addToken(ConverterUtils.convertFromYarn(token, address));
    ContainerLaunchContext context = Records.newRecord(ContainerLaunchContext.class);
    context.setCommands(Collections.singletonList(command));
    StartContainersRequest request =
        StartContainersRequest.newInstance(
            Collections.singletonList(
                StartContainerRequest.newInstance(context, container.getContainerToken())));
    Object proxy =
        as(
            attempt,
            () -> YarnRPC.create(conf).getProxy(ContainerManagementProtocol.class, address, conf));
    try {
      return Optional.ofNullable(
              ((ContainerManagementProtocol) proxy)
                  .startContainers(request)
                  .getFailedRequests()
                  .get(container.getId()))
          .map(refusal -> String.valueOf(refusal.getMessage()));
    } catch (YarnException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    } finally {
      RPC.stopProxy(proxy);
    }
  }

  private static <T> T as(UserGroupInformation user, PrivilegedExceptionAction<T> action)
      throws IOException {
    try {
      return user.doAs(action);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** Ends it, and so frees its containers. */
  @Override
  public void close() throws IOException {
    ApplicationMasterProtocol registered = scheduler;
    if (registered == null) {
      as(user, () -> manager.kill(id));
      return;
    }
    try {
      registered.finishApplicationMaster(
          FinishApplicationMasterRequest.newInstance(FinalApplicationStatus.SUCCEEDED, "", ""));
    } catch (YarnException e) {
      throw new IOException(e);
    } finally {
      RPC.stopProxy(registered);
    }
  }
}
