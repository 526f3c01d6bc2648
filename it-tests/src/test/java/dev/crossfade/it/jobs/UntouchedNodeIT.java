package dev.crossfade.it.jobs;

import static dev.crossfade.it.support.Hadoops.path;
import static dev.crossfade.it.support.SubmittedJob.options;
import static dev.crossfade.it.support.SubmittedJob.without;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.programs.ReportingJob;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.SideBySide;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * One scenario: jobs span an upgraded node and a Hadoop 2 node that has nothing of Crossfade, and
 * stock tools of both versions then look for their logs and history.
 */
class UntouchedNodeIT {
  @Nested
  class MainPair extends Steps {
    MainPair() {
      super(Hadoops.OLD, Hadoops.NEW);
    }
  }

  @Nested
  @Tag("extended")
  class NewestPair extends Steps {
    NewestPair() {
      super(Hadoops.release("2.10.2"), Hadoops.release("3.4.1"));
    }

    @Test
    @Order(0)
    void theMarkerForAddOpensWouldKillItsTasks() throws Exception {
      withNewMaster(without("add-opens")).awaitLog("ADD_OPENS: No such file or directory").kill();
    }
  }

  @TestInstance(Lifecycle.PER_CLASS)
  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  abstract static class Steps {
    private static final String MEMORY = "yarn.nodemanager.resource.memory-mb";
    private static final String MISMATCH = "TaskUmbilicalProtocol version mismatch";

    private final Distribution older;
    private final Distribution newer;
    private Sandbox sandbox;
    private Daemon upgraded;
    private Daemon untouched;
    private Daemon history;
    private Yarn yarn;
    private FileSystem hdfs;
    private SubmittedJob unpatched;
    private SubmittedJob patched;

    Steps(Distribution older, Distribution newer) {
      this.older = older;
      this.newer = newer;
    }

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
      sandbox = Sandboxes.withQuickCloses(directory);
      sandbox
          .set("yarn.log-aggregation-enable", "true")
          .set("yarn.nodemanager.delete.debug-delay-sec", "3600");
      sandbox.set("yarn.resourcemanager.am.max-attempts", "1");
      sandbox.set("mapreduce.job.maxtaskfailures.per.tracker", "100");
      // A hanging task pings after two of these, which are 6 s each by default in Hadoop 3.
      sandbox.set("mapreduce.task.progress-report.interval", "500");
      sandbox.addMasters(newer);
      // An ApplicationMaster fills the larger node, which leaves its tasks the other.
      upgraded =
          new PluginInstaller(Hadoops.PLUGIN_JAR, older, newer)
              .installOn(sandbox.add(Role.NODE_MANAGER, newer))
              .set(MEMORY, "1152");
      untouched = sandbox.add(Role.NODE_MANAGER, older).set(MEMORY, "1024");
      sandbox.start();
      // 2.7's sleeps for ten seconds as it starts, and for ten more if HDFS is not up yet.
      history = sandbox.add(Role.HISTORY_SERVER, older);
      history.launch();
      yarn = new Yarn(sandbox);
      hdfs = FileSystem.get(yarn.conf());
    }

    @AfterEach
    void freeTheNodes() throws Exception {
      for (ApplicationReport left :
          yarn.client().getApplications(EnumSet.of(YarnApplicationState.RUNNING))) {
        yarn.client().killApplication(left.getApplicationId());
      }
    }

    @AfterAll
    void stop() {
      yarn.close();
      sandbox.close();
    }

    @Test
    @Order(1)
    void unpatchedTheTaskIsRefusedAndLogsAndHistoryAreLost() throws Exception {
      unpatched =
          withNewMaster(
              options(without("umbilical+history-format"), "-Dmapreduce.map.maxattempts=1"));

      unpatched.awaitLog(MISMATCH + ". (client = 19, server = 21)");
      awaitAggregated(unpatched);
      SideBySide.run(
          () ->
              assertThat(yarnLogs(older, unpatched))
                  .contains(untouchedName())
                  .doesNotContain("master on"),
          () ->
              assertThat(yarnLogs(newer, unpatched))
                  .contains("master on")
                  .doesNotContain(untouchedName()));
      if (older == Hadoops.OLD) {
        history.awaitReady();
        assertThatThrownBy(() -> unpatched.job().getCounters())
            .hasMessageContaining("Incompatible event log version: Avro-Binary");
      }
    }

    @Test
    @Order(2)
    void aNewMasterServesOldTasks() throws Exception {
      upgraded.javaOptions(Hadoops.AGENT).restart();
      sandbox.first(Role.NAME_NODE).javaOptions(Hadoops.AGENT).restart();
      sandbox.awaitWritable();
      Wait.until("the client to reconnect", () -> hdfs.exists(path("/")));

      patched =
          withNewMaster(
              options(
                  "-D" + ReportingJob.FAILURES + "=true", SubmittedJob.shippingLibrary(sandbox)));

      assertSurvivesFailures(patched);
      assertThat(patched.output())
          .contains(
              "map on " + older + ", library loaded", "reduce on " + older + ", library loaded");
      assertThat(patched.logs()).contains("master on " + newer);
    }

    @Test
    @Order(3)
    void stockToolsOfBothVersionsGetAllLogs() throws Exception {
      awaitAggregated(patched);

      SideBySide.run(
          () -> assertThat(yarnLogs(older, patched)).contains("master on", "map on", "reduce on"),
          () -> assertThat(yarnLogs(newer, patched)).contains("master on", "map on", "reduce on"),
          () ->
              assertThat(yarnLogs(newer, unpatched))
                  .as("logs in both layouts")
                  .contains("master on", MISMATCH, untouchedName()),
          () -> {
            assertHistoryServerShowsAllLogs();
            history.upgradeTo(newer);
            assertHistoryServerShowsAllLogs();
          });
    }

    @Test
    @Order(4)
    void aNewTaskWorksForAnOldMaster() throws Exception {
      untouched.set(MEMORY, "1280").restart();
      List<String> oldMaster = options("-Dyarn.app.mapreduce.am.resource.mb=1280");
      String newTasks = "-Dmapred.child.env=CROSSFADE_RUNTIME=hadoop3";
      await()
          .until(
              () ->
                  yarn.client()
                          .createApplication()
                          .getNewApplicationResponse()
                          .getMaximumResourceCapability()
                          .getMemorySize()
                      >= 1280);
      SubmittedJob.reportingJob(
              sandbox,
              yarn,
              older,
              options(oldMaster, newTasks + ",CROSSFADE_PATCHES_OFF=umbilical"))
          .awaitLog(MISMATCH + ". (client = 21, server = 19)")
          .kill();

      SubmittedJob job =
          SubmittedJob.reportingJob(
              sandbox,
              yarn,
              older,
              options(oldMaster, newTasks, "-D" + ReportingJob.FAILURES + "=true"));

      assertSurvivesFailures(job);
      assertThat(job.output()).contains("map on " + newer, "reduce on " + newer);
      assertThat(job.logs()).contains("master on " + older);
    }

    @Test
    @Tag("extended")
    @Order(5)
    void aPatchedReaderNeedsNoHelpFromTheNameNode() throws Exception {
      sandbox.first(Role.NAME_NODE).javaOptions().restart();
      sandbox.awaitWritable();
      Wait.until("the client to reconnect", () -> hdfs.exists(path("/")));

      assertThat(yarnLogs(newer, patched)).doesNotContain("master on");
      assertThat(yarnLogs(newer, patched, Hadoops.AGENT)).contains("master on", "map on");
    }

    @Test
    @Order(6)
    @Tag("extended")
    void retentionCoversBothLayouts() throws Exception {
      history.set("yarn.log-aggregation.retain-seconds", "3600");
      for (Distribution version : List.of(newer, older)) {
        List<String> expired =
            List.of(logsAged("logs", 1, 2), logsAged("bucket-logs-tfile/0001", 1, 2));
        List<String> fresh =
            List.of(logsAged("logs", 2, 0), logsAged("bucket-logs-tfile/0002", 2, 0));
        history.javaOptions().downgradeTo(version);
        await().until(() -> history.log().contains("aggregated log deletion finished"));
        assertThat(expired).filteredOn(this::exists).hasSize(1);

        history.javaOptions(Hadoops.AGENT).restart();

        await().until(() -> expired.stream().noneMatch(this::exists));
        assertThat(fresh).allMatch(this::exists);
      }
    }

    SubmittedJob withNewMaster(List<String> more) throws IOException {
      return SubmittedJob.reportingJob(
          sandbox, yarn, newer, options("-Dyarn.app.mapreduce.am.resource.mb=1152", more));
    }

    /** Failures, progress, pings and a kill cross the bridge, and then counters and the commit. */
    private void assertSurvivesFailures(SubmittedJob submitted) throws Exception {
      String hanging = submitted.jobId().replace("job", "attempt") + "_m_000000_2";
      submitted.awaitLog("Ping from " + hanging);
      Job running = submitted.job();
      await()
          .until(() -> running.getCounters().findCounter("reporting", "hanging").getValue() == 1);
      assertThat(
              String.join(
                  "",
                  running.getTaskDiagnostics(TaskAttemptID.forName(hanging.replaceAll("2$", "0")))))
          .contains("a plain failure");
      assertThat(submitted.logs()).containsPattern("_m_000000_1 - exited : .*a fatal failure");

      history.awaitReady();
      running.killTask(TaskAttemptID.forName(hanging));

      Counters counters = submitted.succeed().job().getCounters();
      assertThat(counters.findCounter("reporting", "lines").getValue()).isOne();
      assertThat(counters.findCounter(TaskCounter.REDUCE_OUTPUT_RECORDS).getValue()).isEqualTo(2);
      assertThat(
              counters
                  .findCounter(
                      "org.apache.hadoop.mapreduce.FileSystemCounter", "HDFS_BYTES_WRITTEN")
                  .getValue())
          .isEqualTo(submitted.output().length());
      assertThat(counters.findCounter(JobCounter.MILLIS_REDUCES).getValue())
          .isGreaterThan(ReportingJob.MARK);
      assertThat(counters.findCounter(JobCounter.NUM_FAILED_MAPS).getValue()).isEqualTo(2);
      assertThat(counters.findCounter(JobCounter.NUM_KILLED_MAPS).getValue()).isOne();
    }

    private void awaitAggregated(SubmittedJob job) {
      var files = path("/tmp/logs/*/{logs,bucket-*/*}/" + job.id() + "/*[0-9]");
      await().until(() -> hdfs.globStatus(files).length == 2);
    }

    private String untouchedName() {
      return " on " + untouched.nodeId().replace(':', '_');
    }

    private String yarnLogs(Distribution version, SubmittedJob job, String... javaOptions)
        throws IOException {
      var client = sandbox.client(version);
      List.of(javaOptions).forEach(client::addJavaOption);
      JavaProcess logs =
          client.run(
              "org.apache.hadoop.yarn.client.cli.LogsCLI", "-applicationId", job.id().toString());
      logs.exitCode();
      return logs.output();
    }

    private void assertHistoryServerShowsAllLogs() throws IOException {
      StringBuilder pages = new StringBuilder();
      for (Daemon node : List.of(upgraded, untouched)) {
        for (Path container : node.containerLogs(patched.id().toString())) {
          pages.append(
              history.get(
                  String.format(
                      "/jobhistory/logs/%s/%s/%s/%s/stdout",
                      node.nodeId(),
                      container.getFileName(),
                      patched.jobId(),
                      System.getProperty("user.name"))));
        }
      }
      assertThat(pages).contains("master on", "map on", "reduce on");
    }

    private String logsAged(String layout, int application, int hours) throws IOException {
      String directory = "/tmp/logs/carol/" + layout + "/application_1_000" + application;
      long time = System.currentTimeMillis() - Duration.ofHours(hours).toMillis();
      hdfs.create(path(directory + "/node_1")).close();
      hdfs.setTimes(path(directory + "/node_1"), time, -1);
      hdfs.setTimes(path(directory), time, -1);
      return directory;
    }

    private boolean exists(String directory) {
      try {
        return hdfs.exists(path(directory));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
