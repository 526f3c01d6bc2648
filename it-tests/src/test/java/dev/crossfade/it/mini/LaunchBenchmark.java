package dev.crossfade.it.mini;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sample;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.apache.hadoop.yarn.server.nodemanager.ContainerExecutor;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.AuxServices;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.AuxServicesEvent;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.AuxServicesEventType;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.ContainerManagerImpl;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times the one step of a launch that the plugin changes, the writing of the script, against the
 * stock executor in the same NodeManager. The NameNode is a real process.
 */
class LaunchBenchmark {
  private static final int LAUNCHES = 20_000;
  private static final int APPLICATIONS = 100_000;
  private static final int DECISIONS = 500;
  private static final long FAKE_CLUSTER = 1;

  private final StringBuilder report = new StringBuilder();
  private Context node;
  private ContainerExecutor stock;
  private Container template;
  private Map<String, String> environment;
  private List<String> command;

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void run(@TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      Map<String, String> settings = new HashMap<>(Hadoops.PLUGIN.settings());
      settings.put("crossfade.pin-grace-period", "1d");
      // None of them matches, so each decision tries them all.
      settings.put(
          "crossfade.rules",
          IntStream.range(0, 1_000)
              .mapToObj(i -> "use hadoop3 when queue=team" + i)
              .collect(joining("\n")));
      MiniYARNCluster cluster = MiniClusters.start(sandbox, settings);
      try (Yarn yarn = new Yarn(cluster.getConfig(), directory)) {
        node = cluster.getNodeManager(0).getNMContext();
        stock = new DefaultContainerExecutor();
        stock.setConf(cluster.getNodeManager(0).getConfig());
        template = node.getContainers().get(yarn.submit(new ContainerSpec()).master().container());
        imitateMapReduceTask();

        knownApplication("known application", sandbox);
        firstSight(yarn);
        manyApplications();
        knownApplication("known, after 100,000 others", sandbox);
        yarn.killAll();
      } finally {
        cluster.stop();
      }
    }
    new Figures("launcher").add(report);
  }

  private void imitateMapReduceTask() {
    environment = new HashMap<>(template.getLaunchContext().getEnvironment());
    environment.put(
        "CLASSPATH",
        "$PWD:"
            + String.join(":", YarnConfiguration.DEFAULT_YARN_APPLICATION_CLASSPATH)
            + ":$HADOOP_MAPRED_HOME/share/hadoop/mapreduce/*:$HADOOP_MAPRED_HOME/share/hadoop/mapreduce/lib/*:job.jar/job.jar:job.jar/classes/:job.jar/lib/*:$PWD/*");
    environment.put("HADOOP_MAPRED_HOME", Hadoops.NEW.home().toString());
    environment.put("LD_LIBRARY_PATH", "$PWD:" + Hadoops.NEW.home() + "/lib/native");
    String logs = template.getLogDir();
    environment.put("STDOUT_LOGFILE_ENV", logs + "/stdout");
    environment.put("STDERR_LOGFILE_ENV", logs + "/stderr");
    command =
        List.of(
            "$JAVA_HOME/bin/java -Djava.net.preferIPv4Stack=true -Xmx820m -Djava.io.tmpdir=$PWD/tmp"
                + " -Dlog4j.configuration=container-log4j.properties -Dyarn.app.container.log.dir="
                + logs
                + " org.apache.hadoop.mapred.YarnChild 127.0.0.1 40000 attempt_1_0001_m_000000_0 2"
                + " 1>"
                + logs
                + "/stdout 2>"
                + logs
                + "/stderr");
  }

  private void knownApplication(String title, Sandbox sandbox) throws IOException {
    long[] plain = new long[LAUNCHES];
    long[] ours = new long[LAUNCHES];
    // So many others push even a running application out of the node's memory.
    launch(node.getContainerExecutor(), template);
    long callsBefore = nameNodeCalls(sandbox);
    // The first pass warms up, and the second overwrites it.
    for (int i = 0; i < 2 * LAUNCHES; i++) {
      plain[i % LAUNCHES] = launch(stock, template);
      ours[i % LAUNCHES] = launch(node.getContainerExecutor(), template);
    }
    long calls = nameNodeCalls(sandbox) - callsBefore;
    row("stock executor", plain);
    row(title, ours);
    report.append(
        String.format(
            "  adds %.3f ms at the median; %d NameNode calls%n",
            (percentile(ours, 50) - percentile(plain, 50)), calls));
    assertThat(callsBefore).as("the audit log is on").isPositive();
    assertThat(calls).isZero();
  }

  private static long nameNodeCalls(Sandbox sandbox) throws IOException {
    return sandbox
        .first(Role.NAME_NODE)
        .log()
        .lines()
        .filter(line -> line.contains("FSNamesystem.audit"))
        // The node looks at these two on a timer, whatever it launches.
        .filter(line -> !line.matches(".*src=/crossfade/(pins/_metadata|policy)\\s.*"))
        .count();
  }

  /**
   * The node forgets the real application each time, so it reads the pin again, or decides again.
   */
  private void firstSight(Yarn yarn) throws IOException {
    ApplicationId application =
        template.getContainerId().getApplicationAttemptId().getApplicationId();
    PinStore pins = new PinStore(new StateDirectory(yarn.conf()));
    AuxServices services =
        ((ContainerManagerImpl) node.getContainerManager())
            .getServices().stream()
                .filter(AuxServices.class::isInstance)
                .map(AuxServices.class::cast)
                .findFirst()
                .orElseThrow();
    long[] reading = new long[DECISIONS];
    long[] deciding = new long[DECISIONS];
    for (int i = 0; i < 2 * DECISIONS; i++) {
      services.handle(new AuxServicesEvent(AuxServicesEventType.APPLICATION_STOP, application));
      reading[i % DECISIONS] = launch(node.getContainerExecutor(), template);
      services.handle(new AuxServicesEvent(AuxServicesEventType.APPLICATION_STOP, application));
      pins.delete(application);
      deciding[i % DECISIONS] = launch(node.getContainerExecutor(), template);
    }
    row("first sight: read the pin", reading);
    row("first sight: decide (1,000 rules), pin", deciding);
  }

  /** No application ever ends, which is the worst case for the node's memory. */
  private void manyApplications() throws IOException {
    long before = heapInUse();
    for (int number = 1; number <= APPLICATIONS; number++) {
      ContainerId id =
          ContainerId.newContainerId(
              ApplicationAttemptId.newInstance(ApplicationId.newInstance(FAKE_CLUSTER, number), 1),
              2);
      Container worker = workerNamed(id);
      node.getContainers().put(id, worker);
      launch(node.getContainerExecutor(), worker);
      node.getContainers().remove(id);
      if (number == APPLICATIONS / 5 || number == APPLICATIONS) {
        report.append(
            String.format(
                "heap growth after %,d applications: %.1f MB%n",
                number, (heapInUse() - before) / 1e6));
      }
    }
  }

  /** The template under another id, without the token of an ApplicationMaster. */
  private Container workerNamed(ContainerId id) {
    return (Container)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Container.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "getContainerId" -> id;
                  case "getCredentials" -> new Credentials();
                  default -> method.invoke(template, arguments);
                });
  }

  private long launch(ContainerExecutor executor, Container container) throws IOException {
    Map<String, String> fresh = container.getLaunchContext().getEnvironment();
    fresh.clear();
    fresh.putAll(environment);
    var logDir = Hadoops.path("/logs/" + container.getContainerId());
    long start = System.nanoTime();
    executor.writeLaunchEnv(
        OutputStream.nullOutputStream(),
        fresh,
        Map.of(),
        command,
        logDir,
        "alice",
        new LinkedHashSet<>());
    return System.nanoTime() - start;
  }

  private static long heapInUse() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private void row(String title, long[] nanos) {
    report.append(
        String.format(
            "%-40s median %7.3f ms   p99 %7.3f ms%n",
            title, percentile(nanos, 50), percentile(nanos, 99)));
  }

  private static double percentile(long[] nanos, int percent) {
    Sample millis = new Sample();
    Arrays.stream(nanos).forEach(each -> millis.add(each / 1e6));
    return millis.quantile(percent / 100.0);
  }
}
