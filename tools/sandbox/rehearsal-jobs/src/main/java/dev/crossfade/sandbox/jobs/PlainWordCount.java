package dev.crossfade.sandbox.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ClassUtil;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.apache.hadoop.yarn.util.Records;

/**
 * A word count as a bare YARN application, whose ApplicationMaster does the work. Its client's
 * version cannot be seen, so it is the kind of application that follows the default runtime.
 */
public final class PlainWordCount {
  /** The option that makes it another job, which uses a class that Hadoop 3 has removed. */
  public static final String OLD_METRICS = "--old-metrics";

  private static final int MEMORY_MB = 256;

  private PlainWordCount() {}

  /** Submits the application and exits. */
  public static void main(String[] arguments) throws IOException, YarnException {
    Configuration conf = new YarnConfiguration();
    String root = arguments[arguments.length - 1];
    boolean oldMetrics = arguments[0].equals(OLD_METRICS);
    JobDirectory directory = new JobDirectory(conf, root);
    Path jar = directory.files().makeQualified(new Path(directory.root(), "application.jar"));
    directory.files().copyFromLocalFile(new Path(ClassUtil.findContainingJar(Master.class)), jar);
    FileStatus status = directory.files().getFileStatus(jar);
    LocalResource resource =
        LocalResource.newInstance(
            ConverterUtils.getYarnUrlFromPath(jar),
            LocalResourceType.FILE,
            LocalResourceVisibility.APPLICATION,
            status.getLen(),
            status.getModificationTime());

    ContainerLaunchContext master = Records.newRecord(ContainerLaunchContext.class);
    master.setLocalResources(Collections.singletonMap(jar.getName(), resource));
    Map<String, String> environment = new HashMap<>();
    environment.put(
        "CLASSPATH",
        String.join(
                ":",
                conf.getTrimmedStrings(
                    YarnConfiguration.YARN_APPLICATION_CLASSPATH,
                    YarnConfiguration.DEFAULT_YARN_APPLICATION_CLASSPATH))
            + ":./*");
    environment.put(Master.DIRECTORY_VARIABLE, root);
    master.setEnvironment(environment);
    if (UserGroupInformation.isSecurityEnabled()) {
      Credentials credentials = new Credentials();
      directory.files().addDelegationTokens(conf.get(YarnConfiguration.RM_PRINCIPAL), credentials);
      DataOutputBuffer tokens = new DataOutputBuffer();
      credentials.writeTokenStorageToStream(tokens);
      master.setTokens(ByteBuffer.wrap(tokens.getData(), 0, tokens.getLength()));
    }
    master.setCommands(
        Collections.singletonList(
            "$JAVA_HOME/bin/java -Xmx128m '"
                + Master.class.getName().replace("$", "\\$")
                + "' "
                + (oldMetrics ? OLD_METRICS : "")
                + " 2><LOG_DIR>/stderr"));

    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(conf);
      yarn.start();
      ApplicationSubmissionContext application =
          yarn.createApplication().getApplicationSubmissionContext();
      application.setApplicationName(
          oldMetrics ? "word count with old metrics" : "plain word count");
      if (oldMetrics) {
        application.setMaxAppAttempts(1);
      }
      application.setResource(Resource.newInstance(MEMORY_MB, 1));
      application.setAMContainerSpec(master);
      yarn.submitApplication(application);
    }
  }

  /** The ApplicationMaster. */
  public static final class Master {
    static final String DIRECTORY_VARIABLE = "JOB_DIRECTORY";

    private Master() {}

    public static void main(String[] arguments) throws IOException, YarnException {
      Configuration conf = new YarnConfiguration();
      try (AMRMClient<AMRMClient.ContainerRequest> yarn = AMRMClient.createAMRMClient()) {
        yarn.init(conf);
        yarn.start();
        yarn.registerApplicationMaster("", 0, "");
        JobDirectory directory =
            new JobDirectory(conf, requireNonNull(System.getenv(DIRECTORY_VARIABLE)));
        directory.recordVersion("master");
        if (arguments.length > 0) {
          startOldMetrics();
        }
        try (OutputStream out = directory.files().create(directory.result())) {
          for (Map.Entry<String, Long> word : count(directory).entrySet()) {
            out.write((word.getKey() + "\t" + word.getValue() + "\n").getBytes(UTF_8));
          }
        }
        yarn.unregisterApplicationMaster(FinalApplicationStatus.SUCCEEDED, "", "");
      }
    }

    @SuppressWarnings("deprecation")
    private static void startOldMetrics() {
      new org.apache.hadoop.metrics.spi.NullContext().startMonitoring();
    }

    private static Map<String, Long> count(JobDirectory directory) throws IOException {
      Map<String, Long> counts = new TreeMap<>();
      for (FileStatus file : directory.files().listStatus(directory.input())) {
        for (StringTokenizer words = new StringTokenizer(directory.read(file.getPath()));
            words.hasMoreTokens(); ) {
          counts.merge(words.nextToken(), 1L, Long::sum);
        }
      }
      return counts;
    }
  }
}
