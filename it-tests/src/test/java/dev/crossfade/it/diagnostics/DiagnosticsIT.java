package dev.crossfade.it.diagnostics;

import static dev.crossfade.it.diagnostics.job.FailingJobs.CHILD;
import static dev.crossfade.it.diagnostics.job.FailingJobs.SETUP;
import static dev.crossfade.it.diagnostics.job.FailingJobs.STALE_PARENT;
import static dev.crossfade.it.diagnostics.job.FailingJobs.TASK;
import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.SubmittedJob.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.crossfade.it.diagnostics.job.Library;
import dev.crossfade.selector.record.FailureCause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** What the owner of an unchanged MapReduce job is told when it fails. */
@Tag("extended")
class DiagnosticsIT {
  private static final String NO_METHOD =
      "java.lang.NoSuchMethodError: 'void " + Library.Changed.class.getName() + ".oldName()'";
  private static final String NO_CLASS = "java.lang.ClassNotFoundException: ";
  private static final String ON_HADOOP_2 = "crossfade.job.runtime=hadoop2";
  private static final String UBER =
      "mapreduce.job.ubertask.enable=true|mapreduce.map.memory.mb=512";

  private final Map<String, List<String>> jobs = new LinkedHashMap<>();
  private final List<Executable> checks = new ArrayList<>();
  private FailingCluster cluster;
  private String printed;

  @TempDir private Path directory;

  @Test
  void onEachRuntimeAJobNamesItsCauseAndItsRuntimeAndAChildItsParent() throws Exception {
    Map<String, String> more = Map.of("v210", "2.10.2", "v34", "3.4.1", "v35", "3.5.0");
    for (String runtime : options("hadoop2", "hadoop3", List.copyOf(more.keySet()))) {
      String name = "method-on-" + runtime;
      fails(name, NO_METHOD, TASK + "=method", "crossfade.job.runtime=" + runtime, child(name));
      checks.add(() -> assertThat(parentOfChildOf(name)).isEqualTo(idOf(name)));
      checks.add(() -> assertThat(diagnosticsOf(name)).contains("the runtime " + runtime + " ("));
      checks.add(() -> assertThat(fromHistory(name).trim()).isEqualTo(diagnosticsOf(name).trim()));
    }

    String off = "=CROSSFADE_PATCHES_OFF=runtime-notice+task-failure+parent-application";
    jobs.put(
        "stock",
        List.of(
            TASK + "=method",
            child("stock"),
            "yarn.app.mapreduce.am.env" + off,
            "mapred.child.env" + off));
    checks.add(
        () ->
            assertThat(diagnosticsOf("stock"))
                .matches("Task failed \\w+\nJob failed as tasks failed.*\n"));
    checks.add(() -> assertThat(attemptFromHistory("stock")).startsWith("Error: 'void "));
    checks.add(() -> assertThat(parentOfChildOf("stock")).isEqualTo(STALE_PARENT));

    jobs.put("tolerant", List.of(TASK + "=method", "mapreduce.map.failures.maxpercent=100"));
    checks.add(
        () -> {
          ApplicationReport report = cluster.ended("tolerant");
          assertThat(report.getFinalApplicationStatus())
              .isEqualTo(FinalApplicationStatus.SUCCEEDED);
          assertThat(report.getDiagnostics()).matches("Task failed \\w+\n");
        });
    runOn(new FailingCluster(directory, NEW, more));
  }

  @Test
  void eachWayToFailHasItsCause() throws Exception {
    fails("class", NO_CLASS + Library.Gone.class.getName(), TASK + "=class");
    fails("version", "java.lang.UnsupportedClassVersionError: ", TASK + "=version", UBER);
    fails("native", "java.lang.UnsatisfiedLinkError: no gone in", TASK + "=native", UBER);
    fails("provider", "java.util.ServiceConfigurationError: ", TASK + "=provider", UBER);
    fails("data", "java.lang.NumberFormatException: For input string", TASK + "=data", UBER);
    fails("exit", "Exit code 7", TASK + "=exit");
    fails(
        "timeout",
        "A task timed out",
        TASK + "=hang",
        "mapreduce.task.timeout=2000",
        "mapreduce.task.timeout.check-interval-ms=500");
    fails("setup", "java.lang.NumberFormatException: ", SETUP + "=data");
    checks.add(
        () -> assertThat(printed).contains(jobIdOf("native") + " running in uber mode : true"));
    jvmsDie();
    checks.add(
        () ->
            assertThat(diagnosticsOf("class"))
                .endsWith(
                    " ran on the runtime hadoop3 (Hadoop 3.3.6), because it is the default. To run"
                        + " it on hadoop2 (Hadoop 2.7.3), submit it with -D"
                        + ON_HADOOP_2
                        + ".\n"));
    runOn(new FailingCluster(directory, NEW, Map.of()));
  }

  @Test
  void aHadoop27ClusterTellsTheSame() throws Exception {
    fails("method", NO_METHOD, TASK + "=method", UBER, ON_HADOOP_2);
    checks.add(() -> assertThat(printed).contains("running in uber mode : true"));
    jvmsDie();
    runOn(new FailingCluster(directory, OLD, Map.of()));
  }

  private void jvmsDie() {
    fails("task-option", "Unrecognized VM option 'Gone'", "mapreduce.map.java.opts=-XX:+Gone");
    fails("task-thread", NO_METHOD, TASK + "=thread");
    fails(
        "master-start",
        NO_CLASS + "Class com.example.Speculator not found",
        "mapreduce.map.speculative=true",
        "yarn.app.mapreduce.am.job.speculator.class=com.example.Speculator");
    fails("master-thread", NO_METHOD, SETUP + "=method", ON_HADOOP_2);
    fails(
        "master-option",
        "Unrecognized VM option 'UseConcMarkSweepGC'",
        "yarn.app.mapreduce.am.command-opts=-XX:+UseConcMarkSweepGC");
    fails(
        "master-main",
        NO_CLASS + "org.apache.hadoop.mapreduce.v2.app.MRAppMaster",
        "yarn.app.mapreduce.am.command-opts=-cp nothing");
    fails(
        "master-memory",
        "A container exceeded its physical memory",
        "yarn.app.mapreduce.am.resource.mb=128",
        "yarn.app.mapreduce.am.command-opts=-Xms300m -Xmx300m -XX:+AlwaysPreTouch");
  }

  /** The job's client and the ResourceManager both tell the cause, and the runtime once. */
  private void fails(String name, String cause, String... settings) {
    jobs.put(name, List.of(settings));
    checks.add(
        () -> {
          String diagnostics = diagnosticsOf(name);
          assertThat(FailureCause.in(diagnostics).orElseThrow().toString())
              .as(diagnostics)
              .startsWith(cause);
          String notice = "Crossfade: " + idOf(name) + " ran on the runtime ";
          assertThat(diagnostics).as(name).containsOnlyOnce(notice);
          assertThat(printed)
              .as(name)
              .containsPattern(
                  Pattern.compile(
                      jobIdOf(name) + " failed with state FAILED due to: .*" + notice,
                      Pattern.DOTALL));
        });
  }

  private void runOn(FailingCluster unstarted) throws IOException {
    try (unstarted) {
      cluster = unstarted.start();
      printed = cluster.run(jobs);
      assertAll(checks);
    }
  }

  private String child(String name) {
    return CHILD + "=" + directory.resolve(name + ".parent");
  }

  private String parentOfChildOf(String name) throws IOException {
    Path file = directory.resolve(name + ".parent");
    await().until(() -> Files.exists(file) && Files.size(file) > 0);
    return Files.readString(file).trim();
  }

  private String diagnosticsOf(String name) throws IOException {
    return cluster.ended(name).getDiagnostics();
  }

  private String idOf(String name) throws IOException {
    return cluster.ended(name).getApplicationId().toString();
  }

  private String jobIdOf(String name) throws IOException {
    return idOf(name).replace("application", "job");
  }

  private String fromHistory(String name) throws Exception {
    return jobNamed(name).getStatus().getFailureInfo();
  }

  private String attemptFromHistory(String name) throws Exception {
    String attempt = jobIdOf(name).replace("job", "attempt") + "_m_000000_0";
    return String.join("\n", jobNamed(name).getTaskDiagnostics(TaskAttemptID.forName(attempt)));
  }

  private Job jobNamed(String name) throws Exception {
    return new Cluster(new JobConf(cluster.yarn().conf())).getJob(JobID.forName(jobIdOf(name)));
  }
}
