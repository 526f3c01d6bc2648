package dev.crossfade.it.records;

import static dev.crossfade.it.support.Hadoops.path;
import static org.apache.hadoop.yarn.api.records.FinalApplicationStatus.FAILED;
import static org.apache.hadoop.yarn.api.records.FinalApplicationStatus.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.records.job.LauncherJob;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.MixedNodes;
import dev.crossfade.it.support.Probe;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.Result;
import dev.crossfade.selector.state.HoldStore;
import dev.crossfade.selector.state.ResourceManagerClient;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.SafeModeAction;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The recorders and the guard in real NodeManagers of both versions. */
@Tag("extended")
class GuardIT extends MixedNodes {
  private static final int KEPT_BY_RESOURCE_MANAGER = 3;
  private static final String LINKAGE = "java.lang.NoSuchMethodError: 'void a.B.c()'\n\tat a.A.m()";

  private StateDirectory state;

  @Override
  protected void configure() throws IOException {
    sandbox.set("crossfade.record-interval", "200ms");
    sandbox.set(
        "yarn.resourcemanager.max-completed-applications",
        String.valueOf(KEPT_BY_RESOURCE_MANAGER));
  }

  @BeforeEach
  void awaitRecordersAndTheLocalPolicy() {
    state = new StateDirectory(yarn.conf());
    for (Daemon node : sandbox.all(Role.NODE_MANAGER)) {
      await().until(() -> node.log().contains("This node records finished applications"));
    }
    awaitBothDecide(ContainerSpec::new, "runtime hadoop2");
  }

  @Test
  void aRecordSaysWhatRanWhereAndWhyItFailed() throws Exception {
    moveAllTo("hadoop3");
    ScriptedAppMaster application =
        yarn.submit(
            job("ann", "load\t2027-01-04")
                .with(app -> app.setApplicationTags(Set.of("b", "a")))
                .with(app -> app.setApplicationType("SPARK")));
    Probe master = application.master();
    application.finish(FAILED, LINKAGE);
    // The ResourceManager now calls it finished, but has no diagnostics until its master exits.
    await().until(() -> ResourceManagerClient.isOver(application.report()));
    run(job("ann", "a later one"), SUCCEEDED, "");
    master.kill();
    ApplicationRecord record = recordOf(application);

    assertThat(record.toString().split("\t", -1))
        .startsWith(
            application.id().toString(),
            "ann",
            "default",
            "load\\u00092027-01-04",
            "SPARK",
            "a,b",
            "",
            "hadoop3",
            "3.3.6",
            "policy",
            "it is the default",
            String.valueOf(publishedPolicy().revision()),
            "FAILED",
            "java.lang.NoSuchMethodError",
            "'void a.B.c()'");
    assertThat(Long.parseLong(record.get(RecordColumn.DURATION_MS))).isPositive();
    assertThat(Long.parseLong(record.get(RecordColumn.MB_SECONDS))).isPositive();
  }

  @Test
  void aBrokenJobGoesBackOnAllNodesAndNoOtherDoes() throws Exception {
    run(job("ann", "report 1"), SUCCEEDED, "");
    moveAllTo("hadoop3");
    ApplicationRecord failed = run(job("ann", "report 2"), FAILED, LINKAGE);

    awaitBothDecide(
        () -> job("ann", "report 3"),
        "runtime hadoop2 (Hadoop 2.7.3), because it is held since " + failed.application());
    assertThat(run(job("bob", "report 3"), SUCCEEDED, "").runtime()).isEqualTo("hadoop3");
    ContainerSpec asking = job("ann", "report 4").env("CROSSFADE_RUNTIME", "hadoop3");
    assertThat(run(asking, SUCCEEDED, "").runtime()).isEqualTo("hadoop3");

    hdfs.delete(path("/crossfade"), true);
    await().until(() -> hdfs.exists(path("/crossfade/pins")));
    assertThat(run(job("ann", "report 5"), SUCCEEDED, "").basis()).isEqualTo(Basis.HOLD);
    await().until(() -> new HoldStore(state).read().on("ann", failed.job()).isPresent());

    Cli.policy(newNode, "set", "--rule", "force hadoop3 when user=ann").succeed();
    awaitBothDecide(() -> job("ann", "report 6"), "because of the rule: force hadoop3");
  }

  @Test
  void anOperatorSeesTheHoldEndsItAndPlacesAnother() throws Exception {
    run(job("fay", "export 1"), SUCCEEDED, "");
    moveAllTo("hadoop3");
    String failed = run(job("fay", "export 2"), FAILED, LINKAGE).application();
    hdfs.delete(path("/crossfade/pins/" + failed), true);

    assertThat(Cli.policy(newNode, "explain", failed).succeed())
        .contains("hadoop3", "it is the default", "NoSuchMethodError");
    assertThat(Cli.run("jobs", "--conf=" + newNode.confDirectory(), "--user=fay").out())
        .containsPattern("held .*export #");

    Cli.policy(newNode, "release", failed).succeed();
    awaitBothDecide(() -> job("fay", "export 3"), "runtime hadoop3");
    Cli.policy(newNode, "hold", failed).succeed();
    awaitBothDecide(() -> job("fay", "export 4"), "because an operator has held it");
  }

  @Test
  void aChildFollowsItsParentAndItsFailureHoldsBoth() throws Exception {
    ScriptedAppMaster early = yarn.submit(job("cat", "launcher 1"));
    early.master().assertRanOn(Hadoops.OLD);
    moveAllTo("hadoop3");
    assertThat(run(childOf(early), SUCCEEDED, "").runtime()).isEqualTo("hadoop2");
    early.kill();

    ScriptedAppMaster launcher = yarn.submit(job("cat", "launcher 2"));
    launcher.master().assertRanOn(Hadoops.NEW);
    ApplicationRecord failed = run(childOf(launcher), FAILED, LINKAGE);
    assertThat(failed.get(RecordColumn.PARENT)).isEqualTo(launcher.id().toString());
    launcher.kill();

    awaitBothDecide(() -> job("cat", "launcher 3"), "it is held since " + failed.application());
    ScriptedAppMaster held = yarn.submit(job("cat", "launcher 4"));
    held.master();
    assertThat(run(childOf(held), SUCCEEDED, "").runtime()).isEqualTo("hadoop2");
  }

  /** The request keeps the parent off the policy's runtime, and its child does not inherit it. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aJobThatATaskSubmitsFollowsItsParent(boolean patched) throws Exception {
    String name = patched ? "patched" : "stock";
    try (OutputStream out = hdfs.create(path("/in"))) {
      out.write('\n');
    }
    List<String> arguments =
        SubmittedJob.options(
            "-Dcrossfade.job.runtime=hadoop3",
            patched ? List.of() : SubmittedJob.without("parent-application"),
            "/in",
            name);
    sandbox
        .client(Hadoops.OLD)
        .addJar(SubmittedJob.jarOfPackage(LauncherJob.class, sandbox))
        .run(LauncherJob.class.getName(), arguments.toArray(String[]::new))
        .succeed();

    ApplicationRecord parent = recordWith(RecordColumn.NAME, name);
    ApplicationRecord child = recordWith(RecordColumn.NAME, "child of " + name);
    assertThat(parent.get(RecordColumn.CLIENT)).isEqualTo("2");
    assertThat(child.result()).isEqualTo(Result.SUCCEEDED);
    assertThat(child.get(RecordColumn.REASON)).isEqualTo("it follows the job that submitted it");
    assertThat(child.runtime()).isEqualTo("hadoop3");
    assertThat(child.get(RecordColumn.PARENT)).isEqualTo(parent.application());
    assertThat(child.workflow()).isEqualTo(parent.job());
  }

  @Test
  void recordsOutlastSafeModeTheResourceManagersMemoryAndEitherNode() throws Exception {
    for (Daemon dying : List.of(oldNode, newNode)) {
      run(job("dan", "after all others"), SUCCEEDED, "");
      List<String> ids = new ArrayList<>();
      safeMode(SafeModeAction.SAFEMODE_ENTER);
      try {
        for (int i = 0; i < 3 * KEPT_BY_RESOURCE_MANAGER; i++) {
          // It needs no pin, and no file on HDFS.
          ScriptedAppMaster application = yarn.submit(job("dan", "quick").unmanaged());
          application.finish(SUCCEEDED);
          ids.add(application.id().toString());
          if (ids.size() % KEPT_BY_RESOURCE_MANAGER == 0) {
            await().until(() -> recordsWaitingOn(otherThan(dying)) == ids.size());
          }
        }
        assertThat(yarn.client().getApplications()).hasSizeLessThan(ids.size());
        dying.kill();
      } finally {
        safeMode(SafeModeAction.SAFEMODE_LEAVE);
      }

      await().until(() -> StoredRecords.idsIn(state).containsAll(ids));
      dying.start();
    }
    run(job("dan", "after the restarts"), SUCCEEDED, "");
    assertThat(StoredRecords.idsIn(state)).doesNotHaveDuplicates();
  }

  private static long recordsWaitingOn(Daemon node) throws IOException {
    String reply = node.jmx("Hadoop:service=NodeManager,name=Crossfade");
    return new ObjectMapper().readTree(reply).at("/beans/0/RecordsWaiting").asLong();
  }

  private void safeMode(SafeModeAction action) throws IOException {
    ((DistributedFileSystem) hdfs).setSafeMode(action);
  }

  private void moveAllTo(String runtime) throws Exception {
    Cli.policy(newNode, "set", "--default", runtime).succeed();
    awaitBothDecide(ContainerSpec::new, "runtime " + runtime);
  }

  private static ContainerSpec job(String user, String name) {
    return new ContainerSpec().user(user).with(app -> app.setApplicationName(name));
  }

  private static ContainerSpec childOf(ScriptedAppMaster parent) {
    return job("cat", "action").env("CROSSFADE_PARENT", parent.id().toString());
  }

  private ApplicationRecord run(ContainerSpec job, FinalApplicationStatus end, String diagnostics)
      throws Exception {
    ScriptedAppMaster application = yarn.submit(job);
    Probe master = application.master();
    application.finish(end, diagnostics);
    master.kill();
    ApplicationRecord record = recordOf(application);
    assertThat(record.result()).isEqualTo(Result.valueOf(end.name()));
    return record;
  }

  private ApplicationRecord recordOf(ScriptedAppMaster application) {
    return recordWith(RecordColumn.APPLICATION, application.id().toString());
  }

  private ApplicationRecord recordWith(RecordColumn column, String value) {
    return await()
        .until(
            () ->
                StoredRecords.in(state).stream()
                    .filter(record -> record.get(column).equals(value))
                    .toList(),
            records -> !records.isEmpty())
        .get(0);
  }
}
