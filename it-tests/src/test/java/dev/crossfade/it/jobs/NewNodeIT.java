package dev.crossfade.it.jobs;

import static dev.crossfade.it.support.SubmittedJob.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.programs.ReportingJob;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * One scenario: the faults that jobs meet on a stock Hadoop 3 node, and from its ResourceManager.
 */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class NewNodeIT {
  private static final String WHITELIST = "yarn.nodemanager.env-whitelist";
  private static final String NULL_STATE = "NodeState.isUnusable()";

  private final Distribution newest = Hadoops.release("3.4.1");
  private Sandbox sandbox;
  private Daemon node;
  private Yarn yarn;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    sandbox = Sandbox.in(directory).set("yarn.resourcemanager.am.max-attempts", "1");
    sandbox.addMasters(Hadoops.NEW);
    node = sandbox.add(Role.NODE_MANAGER, Hadoops.NEW);
    node.set(WHITELIST, node.setting(WHITELIST).replace("HADOOP_MAPRED_HOME,", ""));
    sandbox.start();
    yarn = new Yarn(sandbox);
  }

  @AfterAll
  void stop() {
    yarn.close();
    sandbox.close();
  }

  @Test
  @Order(1)
  void onAStockNodeNoMasterStarts() throws Exception {
    SubmittedJob.reportingJob(sandbox, yarn, Hadoops.NEW, List.of())
        .awaitLog(
            "Could not find or load main class org.apache.hadoop.mapreduce.v2.app.MRAppMaster");
    SubmittedJob.reportingJob(sandbox, yarn, newest, List.of()).awaitLog("ADD_OPENS: No such file");
  }

  @Test
  @Order(2)
  void theLauncherSuppliesTheHomeAndExpandsTheMarker() throws Exception {
    Hadoops.PLUGIN.installOn(node).restart();

    assertThat(SubmittedJob.reportingJob(sandbox, yarn, newest, List.of()).succeed().output())
        .contains("map on " + Hadoops.NEW, "reduce on " + Hadoops.NEW);
  }

  @Test
  @Order(3)
  void anOldMasterHearsOfANodeThatShutsDown() throws Exception {
    Daemon leaving =
        sandbox
            .add(Role.NODE_MANAGER, Hadoops.NEW)
            .set("yarn.nodemanager.recovery.supervised", "false")
            .set("yarn.nodemanager.resource.memory-mb", "128");
    SubmittedJob stock = hangingJob();
    leaving.start();
    leaving.stop();
    stock.awaitLog(NULL_STATE).kill();

    sandbox.first(Role.RESOURCE_MANAGER).javaOptions(Hadoops.AGENT).restart();
    SubmittedJob patched = hangingJob();
    leaving.start();
    leaving.stop();
    await().until(() -> yarn.nodes().size() == 1);
    patched.job().killTask(TaskAttemptID.forName(hangingAttemptOf(patched)));

    assertThat(patched.succeed().logs())
        .contains("master on " + Hadoops.OLD)
        .doesNotContain(NULL_STATE);
  }

  private SubmittedJob hangingJob() throws Exception {
    SubmittedJob job =
        SubmittedJob.reportingJob(
            sandbox,
            yarn,
            Hadoops.OLD,
            options(
                "-D" + ReportingJob.FAILURES + "=true",
                "-Dmapreduce.job.maxtaskfailures.per.tracker=100"));
    return job.awaitLog("given task: " + hangingAttemptOf(job));
  }

  private static String hangingAttemptOf(SubmittedJob job) {
    return job.jobId().replace("job", "attempt") + "_m_000000_2";
  }
}
