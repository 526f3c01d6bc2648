package dev.crossfade.it.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.checks.doctor.Doctor;
import dev.crossfade.checks.doctor.Findings;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Doctor's trial starts, and its check of the site's own classes, on homes with no scripts. */
@NoCluster
class DoctorTrialIT extends StartableSite {
  private static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  @Test
  void aFairSchedulerFileThatWorksOnlyUntilTheCommitIsFound() throws IOException {
    sourceCrossfadesScript();
    writeQueuesThatHadoop3Refuses();

    Findings findings = start(Role.RESOURCE_MANAGER);

    assertThat(findings.all())
        .as(findings.notChecked().toString())
        .map(String::valueOf)
        .satisfiesExactly(
            finding ->
                assertThat(finding)
                    .contains(
                        "commit-start: After the commit, the ResourceManager will not start on"
                            + " Hadoop 3.3.6",
                        "Could get past last queue placement rule"),
            finding ->
                assertThat(finding)
                    .contains("queue-change: After the commit", "refuse the queuePlacementPolicy"));
  }

  @Test
  @Tag("extended")
  void theRollDoesNotCommitWithSuchAFile() throws Exception {
    sourceCrossfadesScript();
    writeQueuesThatHadoop3Refuses();
    Path cluster =
        Files.writeString(
            directory.resolve("cluster.yaml"),
            "{conf: %s, old-home: %s, new-home: %s}"
                .formatted(conf, Hadoops.OLD.home(), Hadoops.NEW.home()));

    Cli commit = Cli.run("roll", "commit", "--yes", "--file", cluster.toString());

    assertThat(commit.exitCode()).isOne();
    assertThat(commit.err()).contains("error commit-start", "doctor has found errors");
  }

  @Test
  @Tag("extended")
  void aQueueThatTheCommitWillLeaveOutIsOnlyAWarning() throws IOException {
    sourceCrossfadesScript();
    Files.writeString(
        conf.resolve("fair-scheduler.xml"),
        "<allocations><queue"
            + " name='etl'><schedulingPolicy>drf</schedulingPolicy></queue></allocations>");

    assertThat(start(Role.RESOURCE_MANAGER).all())
        .singleElement()
        .asString()
        .contains("queue-change", "leave out the queue root.etl");
  }

  @Test
  void aDaemonStartsBesideALiveOneAndTouchesNothingOfIt() throws IOException {
    try (var live = ServerSocketChannel.open().bind(LOOPBACK);
        var ganglia = DatagramChannel.open().bind(LOOPBACK)) {
      live.configureBlocking(false);
      ganglia.configureBlocking(false);
      String address = "127.0.0.1:" + live.socket().getLocalPort();
      set("dfs.datanode.address=%1$s;dfs.namenode.rpc-address.main.a=%1$s".formatted(address));
      append(
          "hadoop-metrics2.properties",
          """
          datanode.sink.ganglia.class=org.apache.hadoop.metrics2.sink.ganglia.GangliaSink31
          datanode.sink.ganglia.servers=127.0.0.1:%d
          *.periodMillis=50
          """
              .formatted(ganglia.socket().getLocalPort()));
      append(
          "hadoop-env.sh",
          "HADOOP_DATANODE_OPTS='-Xms900g -Xmx900g -Xloggc:%s/gc.log'".formatted(data()));
      sourceCrossfadesScript();
      Doctor doctor = doctor(conf);

      assertThat(doctor.startDaemons(List.of(Role.DATA_NODE)))
          .as(doctor.findings().notChecked().toString())
          .containsExactly(Role.DATA_NODE);

      assertThat(doctor.findings().notChecked()).singleElement().asString().contains("directly");
      assertThat(live.accept()).isNull();
      assertThat(ganglia.receive(ByteBuffer.allocate(1))).isNull();
      assertThat(data()).isEmptyDirectory();
    }
  }

  @Test
  void crossfadesScriptMendsWhatHadoop3Misreads() throws IOException {
    append("hadoop-env.sh", "HADOOP_NAMENODE_OPTS=-Xmx60g HDFS_NAMENODE_OPTS=-verbose:gc");
    append(
        "yarn-env.sh",
        """
        export YARN_CONF_DIR="${YARN_CONF_DIR:-$HADOOP_YARN_HOME/conf}"
        YARN_HEAPSIZE=4000 YARN_OPTS="-Dhadoop.root.logger=${YARN_ROOT_LOGGER:-INFO,console}"
        """);
    assertThat(examine(conf).all())
        .map(finding -> finding.id().toString())
        .contains("agent-option", "start-script", "heap", "shell-variable", "daemon-log");

    sourceCrossfadesScript();

    assertThat(examine(conf).all()).isEmpty();
  }

  @Test
  void aCodecWhoseJarOnlyHadoop2HasIsFound() throws IOException {
    Path jar = compile("LzoCodec", "extends org.apache.hadoop.io.compress.DefaultCodec {}");
    set("io.compression.codecs=org.apache.hadoop.io.compress.GzipCodec, site.LzoCodec");
    sourceCrossfadesScript();
    assertThat(examine(conf).notChecked()).singleElement().asString().contains("io.compression");

    append("hadoop-env.sh", "[[ $HADOOP_HOME != *2.7.3 ]] || HADOOP_CLASSPATH=" + jar);
    assertOnly("missing-class", "site.LzoCodec, and Hadoop 3.3.6 lacks it", jar.toString());

    append("hadoop-env.sh", "HADOOP_CLASSPATH=" + jar);
    assertThat(examine(conf).all()).isEmpty();
  }

  @Test
  @Tag("extended")
  void anAuxiliaryServiceThatOnlyHadoop2HasIsFoundTwice() throws IOException {
    Path jar = compile("SparkShuffle", "extends org.apache.hadoop.mapred.ShuffleHandler {}");
    set(
        "yarn.nodemanager.aux-services=spark,crossfade;yarn.nodemanager.aux-services.spark.class=site.SparkShuffle");
    append("hadoop-env.sh", "[[ $HADOOP_HOME != *2.7.3 ]] || HADOOP_CLASSPATH=" + jar);
    sourceCrossfadesScript();

    assertOnly("missing-class", "aux-services.spark.class names site.SparkShuffle");
    Findings findings = start(Role.NODE_MANAGER);
    assertThat(findings.all())
        .as(findings.notChecked().toString())
        .singleElement()
        .asString()
        .contains("daemon-start: The NodeManager", "site.SparkShuffle");
  }

  @Test
  @Tag("extended")
  void aMetricsSinkForHadoop2IsFoundOnlyIfItIsMissing() throws IOException {
    Path jar =
        compile(
            "Sink",
            """
            implements org.apache.hadoop.metrics2.MetricsSink {
              public void init(org.apache.commons.configuration.SubsetConfiguration conf) {
                conf.getString("servers");
              }
              public void putMetrics(org.apache.hadoop.metrics2.MetricsRecord record) {}
              public void flush() {}
            }
            """);
    append("hadoop-metrics2.properties", "journalnode.sink.site.class=site.Sink");
    append("hadoop-env.sh", "HADOOP_CLASSPATH=" + jar);
    sourceCrossfadesScript();

    assertThat(examine(conf).all()).isEmpty();
    Doctor doctor = doctor(conf);
    assertThat(doctor.startDaemons(List.of(Role.JOURNAL_NODE))).hasSize(1);
    assertThat(doctor.findings().all()).isEmpty();

    append("hadoop-env.sh", "[[ $HADOOP_HOME = *2.7.3 ]] || unset HADOOP_CLASSPATH");
    assertThat(start(Role.JOURNAL_NODE).all())
        .singleElement()
        .asString()
        .contains("metrics-sink", "Error creating sink 'site'", "ClassNotFoundException");
  }

  @Test
  @Tag("extended")
  void aPluginIsFoundForWhatNoPatchBridges() throws IOException {
    String policy =
        """
        implements org.apache.hadoop.hdfs.server.datanode.fsdataset.VolumeChoosingPolicy {
          public org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi chooseVolume(
              java.util.List volumes, long size) { %s return null; }
        }
        """;
    set("dfs.datanode.fsdataset.volume.choosing.policy=site.Volumes");
    append("hadoop-env.sh", "HADOOP_CLASSPATH=" + compile("Volumes", policy.formatted("")));
    sourceCrossfadesScript();
    assertThat(examine(conf).all()).isEmpty();

    Path jar = compile("Jetty", policy.formatted("org.mortbay.log.Log.info(\"\");"));
    set("dfs.datanode.fsdataset.volume.choosing.policy=site.Jetty");
    append("hadoop-env.sh", "HADOOP_CLASSPATH=" + jar);
    assertOnly("class-linkage", "names site.Jetty", "org.mortbay.log.Log is missing");
  }

  @Test
  @Tag("extended")
  void aSubclassIsFoundIfHadoop3WouldBypassIt() throws IOException {
    String volumes =
        """
        extends org.apache.hadoop.hdfs.server.datanode.fsdataset.RoundRobinVolumeChoosingPolicy {
          public org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi chooseVolume(
              java.util.List volumes, long size) throws java.io.IOException {
            super.chooseVolume(volumes, size).getBasePath();
            return null;
          }
        }
        """;
    String placement =
        """
        extends org.apache.hadoop.hdfs.server.blockmanagement.BlockPlacementPolicyDefault {
          public org.apache.hadoop.hdfs.server.blockmanagement.DatanodeStorageInfo[] chooseTarget(
              String path, int count, org.apache.hadoop.net.Node writer, java.util.List chosen,
              boolean returnChosen, java.util.Set excluded, long size,
              org.apache.hadoop.hdfs.protocol.BlockStoragePolicy policy) { return null; }
        }
        """;
    set("dfs.datanode.fsdataset.volume.choosing.policy=site.Volumes");
    set("dfs.block.replicator.classname=site.Placement");
    append(
        "hadoop-env.sh",
        "HADOOP_CLASSPATH=" + compile("Volumes", volumes) + ":" + compile("Placement", placement));
    sourceCrossfadesScript();

    assertOnly("class-linkage", "names site.Placement", "chooseTarget(", "is never called");
  }

  @Test
  @Tag("extended")
  void whatFailsOnBothVersionsIsNotChecked() throws IOException {
    set("dfs.ha.fencing.methods=nonesuch(x)");

    Findings findings = start(Role.FAILOVER_CONTROLLER);

    assertThat(findings.all()).isEmpty();
    assertThat(findings.notChecked())
        .singleElement()
        .asString()
        .contains("ZKFC, as the trial fails on Hadoop 2.7.3 too", "nonesuch");
  }

  /** A daemon that could not start on Hadoop 2 would turn its findings into "not checked". */
  @ParameterizedTest
  @Tag("extended")
  @ValueSource(strings = {"2.7.3", "2.10.2", "3.4.1", "3.5.0"})
  void eachDaemonOfASecuredSiteStarts(String version) throws IOException {
    upgrade = upgrade(Hadoops.OLD.home(), Hadoops.release(version).home());
    set(
        """
        hadoop.security.authentication=kerberos
        hadoop.http.authentication.type=kerberos
        dfs.block.access.token.enable=true
        dfs.data.transfer.protection=privacy
        dfs.nameservices=main,lone
        dfs.namenode.shared.edits.dir=
        dfs.namenode.shared.edits.dir.main=qjournal://jn1.example:8485/main
        dfs.namenode.rpc-address.lone=nn3.example:8020
        dfs.namenode.secondary.http-address.lone=snn.example:50090
        yarn.nodemanager.container-executor.class=dev.crossfade.yarn.LinuxRuntimeExecutor
        """);
    sourceCrossfadesScript();
    Doctor doctor = doctor(conf);

    List<Role> started = doctor.startDaemons();

    assertThat(started)
        .as(doctor.findings().notChecked() + " " + doctor.findings().all())
        .hasSize(8);
    assertThat(doctor.findings().notChecked().toString())
        .contains("Kerberos logins", "container-executor", "other nameservices");
    assertThat(data()).isEmptyDirectory();
  }

  @Test
  @Tag("extended")
  void aDoctorThatIsKilledLeavesNothing() throws Exception {
    // With this, no daemon of the trial ends by itself.
    append("hadoop-env.sh", "HADOOP_OPTS='-agentlib:jdwp=transport=dt_socket,server=y,suspend=y'");
    ProcessBuilder command = Cli.command("doctor", "--offline", "--conf", conf.toString());
    command.environment().put("CROSSFADE_OPTS", "-Djava.io.tmpdir=" + data());
    Process doctor = command.start();
    List<ProcessHandle> trial;
    try {
      trial =
          await()
              .until(
                  () -> doctor.descendants().toList(),
                  all ->
                      all.stream()
                          .anyMatch(each -> each.info().command().orElse("").endsWith("java")));
    } finally {
      doctor.toHandle().destroyForcibly();
    }

    await().until(() -> trial.stream().noneMatch(ProcessHandle::isAlive));
    assertThat(data()).isEmptyDirectory();
  }

  private void writeQueuesThatHadoop3Refuses() throws IOException {
    Files.writeString(
        conf.resolve("fair-scheduler.xml"),
        """
        <allocations>
          <queue name="adhoc"/>
          <queuePlacementPolicy>
            <rule name="default" queue="adhoc" create="false"/>
          </queuePlacementPolicy>
        </allocations>
        """);
  }

  private Findings start(Role role) throws IOException {
    Doctor doctor = doctor(conf);
    doctor.startDaemons(List.of(role));
    return doctor.findings();
  }

  /** Builds a jar with one class of the site's, against Hadoop 2. */
  private Path compile(String name, String body) throws IOException {
    Path source = program(name + ".java", "package site; public class " + name + " " + body);
    Path classes = directory.resolve("classes");
    Path jar = directory.resolve(name + ".jar");
    List<String> jars;
    try (var files = Files.walk(Hadoops.OLD.home())) {
      jars = files.map(String::valueOf).filter(file -> file.endsWith(".jar")).toList();
    }
    tool("javac", "-proc:none", "-cp", String.join(":", jars), "-d", "" + classes, "" + source);
    tool("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
    return jar;
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
