package dev.crossfade.it.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.net.URL;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.QueueUserACLInfo;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.Records;

/** Asks a ResourceManager for the names of queues, in each way that a Hadoop 2.7 client has. */
public final class QueueProbes {
  private static final Configuration CONF = new YarnConfiguration();

  private QueueProbes() {}

  /** Takes the file for the transcript, and the queues to submit to. */
  public static void main(String[] arguments) throws Exception {
    Transcript transcript = new Transcript();
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(CONF);
      yarn.start();
      for (String queue : List.of(arguments).subList(1, arguments.length)) {
        ApplicationId id = submit(yarn, queue);
        transcript.call("report " + queue, () -> yarn.getApplicationReport(id).getQueue());
        transcript.call("registration " + queue, () -> register(yarn, id));
        transcript.call("REST " + queue, () -> queuesIn("/" + id));
        transcript.call("REST queue " + queue, () -> queuesIn("/" + id + "/queue"));
        transcript.call("REST filter " + queue, () -> queuesIn("?queue=" + queue));
        transcript.call(
            "applications of " + queue,
            () ->
                yarn.getQueueInfo(queue).getApplications().stream()
                    .map(ApplicationReport::getQueue)
                    .toList());
        yarn.killApplication(id);
      }
      transcript.call(
          "list",
          () -> yarn.getApplications().stream().map(ApplicationReport::getQueue).sorted().toList());
      transcript.call(
          "ACLs",
          () ->
              yarn.getQueueAclsInfo().stream()
                  .map(QueueUserACLInfo::getQueueName)
                  .sorted()
                  .toList());
    }
    transcript.write(Path.of(arguments[0]));
  }

  private static ApplicationId submit(YarnClient yarn, String queue) throws Exception {
    ApplicationSubmissionContext application =
        yarn.createApplication().getApplicationSubmissionContext();
    application.setQueue(queue);
    application.setUnmanagedAM(true);
    application.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    return yarn.submitApplication(application);
  }

  private static String register(YarnClient yarn, ApplicationId id) throws Exception {
    Token<?> token = null;
    while (token == null) {
      token = yarn.getAMRMToken(id);
    }
    UserGroupInformation master = UserGroupInformation.createRemoteUser("master");
    token.setService(ClientRMProxy.getAMRMTokenService(CONF));
    master.addToken(token);
    PrivilegedExceptionAction<String> register =
        () -> {
          try (AMRMClient<?> client = AMRMClient.createAMRMClient()) {
            client.init(CONF);
            client.start();
            return client.registerApplicationMaster("localhost", 0, "").getQueue();
          }
        };
    return master.doAs(register);
  }

  private static List<String> queuesIn(String page) throws Exception {
    URL url =
        new URL(
            "http://"
                + CONF.get(YarnConfiguration.RM_WEBAPP_ADDRESS)
                + "/ws/v1/cluster/apps"
                + page);
    var connection = url.openConnection();
    connection.setRequestProperty("Accept", "application/json");
    try (InputStream in = connection.getInputStream()) {
      return Pattern.compile("(?<=\"queue\":\")[^\"]*")
          .matcher(new String(in.readAllBytes(), UTF_8))
          .results()
          .map(MatchResult::group)
          .toList();
    }
  }
}
