package dev.crossfade.cluster.rpc;

import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationReportRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationsRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetClusterNodesRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationResponse;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocol;
import org.apache.hadoop.yarn.server.api.protocolrecords.UpdateNodeResourceRequest;
import org.apache.hadoop.yarn.util.Records;

/** Calls to the active ResourceManager. */
public final class ResourceManagerRpc {
  private final Configuration conf;

  public ResourceManagerRpc(Configuration conf) {
    this.conf = conf;
  }

  public void resize(NodeId node, Resource capacity) throws IOException {
    // A negative time lets the containers that exceed it run on.
    call(
        ResourceManagerAdministrationProtocol.class,
        admin ->
            admin.updateNodeResource(
                UpdateNodeResourceRequest.newInstance(
                    Collections.singletonMap(node, ResourceOption.newInstance(capacity, -1)))));
  }

  /** Throws unless it gives a client the id for a new application. */
  public void requestApplicationId() throws IOException {
    call(
        ApplicationClientProtocol.class,
        client -> client.getNewApplication(GetNewApplicationRequest.newInstance()));
  }

  ApplicationId submitUnmanaged(String type, String queue) throws IOException {
    return call(
        ApplicationClientProtocol.class,
        client -> {
          ApplicationSubmissionContext context =
              Records.newRecord(ApplicationSubmissionContext.class);
          context.setApplicationId(
              client.getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId());
          context.setApplicationName(type);
          context.setApplicationType(type);
          context.setQueue(queue);
          context.setMaxAppAttempts(1);
          context.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
          context.setUnmanagedAM(true);
          client.submitApplication(SubmitApplicationRequest.newInstance(context));
          return context.getApplicationId();
        });
  }

  ApplicationReport report(ApplicationId id) throws IOException {
    return call(
        ApplicationClientProtocol.class,
        client ->
            client
                .getApplicationReport(GetApplicationReportRequest.newInstance(id))
                .getApplicationReport());
  }

  KillApplicationResponse kill(ApplicationId id) throws IOException {
    return call(
        ApplicationClientProtocol.class,
        client -> client.forceKillApplication(KillApplicationRequest.newInstance(id)));
  }

  public List<NodeReport> nodes(NodeState state) throws IOException {
    return call(
        ApplicationClientProtocol.class,
        client ->
            client
                .getClusterNodes(GetClusterNodesRequest.newInstance(EnumSet.of(state)))
                .getNodeReports());
  }

  public List<ApplicationReport> applications(EnumSet<YarnApplicationState> states)
      throws IOException {
    return call(
        ApplicationClientProtocol.class,
        client ->
            client
                .getApplications(GetApplicationsRequest.newInstance(states))
                .getApplicationList());
  }

  private interface Call<P, T> {
    T sendTo(P protocol) throws IOException, YarnException;
  }

  private <P, T> T call(Class<P> protocol, Call<P, T> call) throws IOException {
    YarnConfiguration own = new YarnConfiguration(conf);
    own.set("hadoop.security.service.user.name.key", conf.get(YarnConfiguration.RM_PRINCIPAL, ""));
    P proxy = ClientRMProxy.createRMProxy(own, protocol);
    try {
      return call.sendTo(proxy);
    } catch (YarnException e) {
      throw new IOException(e);
    } finally {
      RPC.stopProxy(proxy);
    }
  }
}
