package dev.crossfade.selector.state;

import java.io.Closeable;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationAttemptsRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationReportRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationsRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetClusterMetricsRequest;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptReport;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.api.records.YarnClusterMetrics;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * The questions that Crossfade asks the ResourceManager. {@code YarnClient} would also start a
 * timeline client, and answer from the history service.
 */
public final class ResourceManagerClient implements Closeable {
  private static final Set<YarnApplicationState> OVER =
      EnumSet.of(
          YarnApplicationState.FINISHED, YarnApplicationState.FAILED, YarnApplicationState.KILLED);

  private final ApplicationClientProtocol protocol;
  private volatile boolean unauthorized;

  /** Makes no call yet. Later calls are made as the current user. */
  public ResourceManagerClient(Configuration conf) throws IOException {
    // The proxy changes its configuration as it fails over.
    protocol =
        ClientRMProxy.createRMProxy(new YarnConfiguration(conf), ApplicationClientProtocol.class);
  }

  /** Empty if the ResourceManager does not know the application, or no longer does. */
  public Optional<ApplicationReport> report(ApplicationId application) throws IOException {
    try {
      return Optional.of(
          protocol
              .getApplicationReport(GetApplicationReportRequest.newInstance(application))
              .getApplicationReport());
    } catch (ApplicationNotFoundException unknown) {
      return Optional.empty();
    } catch (YarnException e) {
      throw new IOException(e);
    } catch (IOException e) {
      throw explained(e);
    }
  }

  /** The applications that it still knows, and that finished at this time or later. */
  public List<ApplicationReport> finishedSince(long epochMillis) throws IOException {
    GetApplicationsRequest request = GetApplicationsRequest.newInstance(EnumSet.copyOf(OVER));
    request.setFinishRange(epochMillis, Long.MAX_VALUE);
    try {
      return protocol.getApplications(request).getApplicationList();
    } catch (YarnException e) {
      throw new IOException(e);
    } catch (IOException e) {
      throw explained(e);
    }
  }

  public int activeNodes() throws IOException {
    try {
      YarnClusterMetrics cluster =
          protocol.getClusterMetrics(GetClusterMetricsRequest.newInstance()).getClusterMetrics();
      unauthorized = false;
      return cluster.getNumNodeManagers();
    } catch (YarnException e) {
      throw new IOException(e);
    } catch (IOException e) {
      throw explained(e);
    }
  }

  /** Empty if the ResourceManager will not tell, as when its ACLs hide the application. */
  public Optional<List<ApplicationAttemptReport>> attempts(ApplicationId application)
      throws IOException {
    try {
      return Optional.of(
          protocol
              .getApplicationAttempts(GetApplicationAttemptsRequest.newInstance(application))
              .getApplicationAttemptList());
    } catch (YarnException refused) {
      return Optional.empty();
    } catch (IOException e) {
      throw explained(e);
    }
  }

  /** Whether it has refused this user since it last told the number of nodes. */
  public boolean wasUnauthorized() {
    return unauthorized;
  }

  private IOException explained(IOException failure) {
    if (RemoteFailures.isUnauthorized(failure)) {
      unauthorized = true;
    }
    RemoteFailures.refuseIfUnauthorized(
        failure,
        "ResourceManager",
        YarnConfiguration.YARN_SECURITY_SERVICE_AUTHORIZATION_APPLICATIONCLIENT_PROTOCOL);
    return failure;
  }

  public static boolean isOver(ApplicationReport report) {
    return OVER.contains(report.getYarnApplicationState());
  }

  @Override
  public void close() {
    RPC.stopProxy(protocol);
  }
}
