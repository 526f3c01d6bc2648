package dev.crossfade.selector.state;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationAttemptsRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationReportRequest;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptReport;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * The two questions that Crossfade asks the ResourceManager. {@code YarnClient} would also start a
 * timeline client, and answer from the history service.
 */
public final class ResourceManagerClient implements Closeable {
  private final ApplicationClientProtocol protocol;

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
    }
  }

  public static boolean isOver(ApplicationReport report) {
    YarnApplicationState state = report.getYarnApplicationState();
    return state == YarnApplicationState.FINISHED
        || state == YarnApplicationState.FAILED
        || state == YarnApplicationState.KILLED;
  }

  @Override
  public void close() {
    RPC.stopProxy(protocol);
  }
}
