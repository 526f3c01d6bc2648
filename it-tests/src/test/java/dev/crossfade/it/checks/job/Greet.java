package dev.crossfade.it.checks.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.ClassUtil;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * A YARN application that is not MapReduce. Its client writes a line to the directory that it is
 * given, as a driver does, and hands the variables that follow to its ApplicationMaster.
 */
public final class Greet {
  private Greet() {}

  public static void main(String[] arguments) throws Exception {
    YarnConfiguration conf = new YarnConfiguration();
    Map<String, String> environment = new HashMap<>();
    environment.put(
        "CLASSPATH",
        String.join(":", YarnConfiguration.DEFAULT_YARN_APPLICATION_CLASSPATH)
            + ":"
            + ClassUtil.findContainingJar(Greet.class));
    Stream.of(arguments).skip(1).forEach(name -> environment.put(name, System.getenv(name)));
    String command =
        "$JAVA_HOME/bin/java -Xmx128m " + GreetMaster.class.getName() + " 2><LOG_DIR>/stderr";
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(conf);
      yarn.start();
      ApplicationSubmissionContext application =
          yarn.createApplication().getApplicationSubmissionContext();
      application.setApplicationName("greeting");
      application.setResource(Resource.newInstance(256, 1));
      application.setAMContainerSpec(
          ContainerLaunchContext.newInstance(
              null, environment, List.of(command), null, null, null));
      yarn.submitApplication(application);
    }
    Path file = new Path(arguments[0], "greeting");
    try (OutputStream out = file.getFileSystem(conf).create(file)) {
      out.write("hello\n".getBytes(UTF_8));
    }
  }
}
