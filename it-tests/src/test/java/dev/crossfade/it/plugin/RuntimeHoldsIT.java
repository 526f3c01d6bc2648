package dev.crossfade.it.plugin;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Machine;
import dev.crossfade.it.support.MixedNodes;
import dev.crossfade.it.support.Probe;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.selector.state.Pin;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.SafeModeAction;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One application keeps one runtime, whatever happens to the policy, its master and its nodes. */
class RuntimeHoldsIT extends MixedNodes {
  /** For each node, a jar without which one of its runtimes is broken. */
  private final Map<Daemon, Path> fragileJars = new HashMap<>();

  @Override
  protected void configure() throws IOException {
    sandbox.set("yarn.resourcemanager.am.max-attempts", "30");
    sandbox.set("crossfade.pin-grace-period", "2s");
    newNode
        .set("crossfade.default-runtime", "hadoop3")
        .set("crossfade.unpinned-runtime", "hadoop3");

    // Shows when a node is back on its local policy.
    sandbox.set("crossfade.rules", "use hadoop2 when user=local");
    for (Daemon node : List.of(oldNode, newNode)) {
      Path home =
          Hadoops.splitCopy(Hadoops.OLD, sandbox.directory().resolve("fragile-" + node.name()));
      fragileJars.put(node, home.resolveSibling("hadoop-hdfs/hadoop-hdfs-2.7.3.jar"));
      node.set("crossfade.runtime.fragile.home", home.toString());
    }
    // Only the old node has "rare", and the nodes mean different things by "disputed".
    oldNode.set("crossfade.runtimes", "hadoop2,hadoop3,fragile,disputed,rare");
    oldNode.set("crossfade.runtime.rare.home", Hadoops.OLD.home().toString());
    oldNode.set("crossfade.runtime.disputed.home", Hadoops.OLD.home().toString());
    newNode.set("crossfade.runtimes", "hadoop2,hadoop3,fragile,disputed");
    newNode.set("crossfade.runtime.disputed.home", Hadoops.NEW.home().toString());
  }

  @Test
  void statusShowsHowTheNodesDiffer() throws Exception {
    assertThat(Cli.run("status", "--conf", sandbox.confDirectory().toString()).succeed())
        .startsWith("Phase: roll.")
        .contains("NodeManagers with other runtimes than most: 1")
        .containsPattern("1 +2.7.3 +\\d+\\.\\d+\\S+ +disputed=2.7.3 fragile=2.7.3 hadoop2=2.7.3")
        .containsPattern("1 +3.3.6 +\\d+\\.\\d+\\S+ +disputed=3.3.6");
  }

  @Test
  void whenNodesDisagreeAboutTheDefault() throws Exception {
    awaitBothDecide(() -> new ContainerSpec().user("local"), "user=local");

    for (ScriptedAppMaster application : oneOnEachNode(ContainerSpec::new)) {
      Daemon decider = nodeOf(application.master());
      // Each node's default is its own version.
      application.master().assertRanOn(decider.distribution());
      application.worker(otherThan(decider).nodeId()).assertRanOn(decider.distribution());
    }
  }

  @Test
  void whenTheDefaultFlipsAndTheMasterIsRetriedElsewhere() throws Exception {
    Cli.policy(newNode, "set", "--default", "hadoop2", "--rule", "use hadoop2 when name=first")
        .succeed();
    awaitBothDecide(
        () -> new ContainerSpec().with(app -> app.setApplicationName("first")), "name=first");
    ScriptedAppMaster application = yarn.submit(new ContainerSpec());
    Probe first = application.master().assertRanOn(Hadoops.OLD);

    Cli.policy(newNode, "set", "--default", "hadoop3").succeed();
    awaitBothDecide(ContainerSpec::new, "runtime hadoop3");

    application.worker(otherThan(nodeOf(first)).nodeId()).assertRanOn(Hadoops.OLD);
    first.kill();
    Daemon second = nodeOf(application.master(2).assertRanOn(Hadoops.OLD));
    whileBroken(
        second,
        () ->
            assertThat(nodeOf(application.master(3).assertRanOn(Hadoops.OLD)))
                .isSameAs(otherThan(second)));
  }

  /** Makes a node unhealthy, which also ends its containers, and mends it afterwards. */
  private void whileBroken(Daemon node, ThrowingRunnable check) throws Exception {
    Path aside = Files.move(fragileJars.get(node), sandbox.directory().resolve("aside"));
    try {
      await().untilAsserted(check);
    } finally {
      Files.move(aside, fragileJars.get(node));
    }
    await().until(() -> yarn.nodes().size() == 2);
  }

  @Test
  void whenTheFirstAttemptNeverStartedTheSecondIsDecidedAfresh() throws Exception {
    LocalResource late = yarn.upload("late", new byte[1], LocalResourceType.FILE);
    var source = path(late.getResource().getFile());
    hdfs.rename(source, source.suffix(".hidden"));
    Cli.policy(newNode, "set", "--rule", "use hadoop3 when name=late").succeed();
    awaitBothDecide(
        () -> new ContainerSpec().with(app -> app.setApplicationName("late")), "name=late");

    ScriptedAppMaster application =
        yarn.submit(
            new ContainerSpec().resource("late", late).with(app -> app.setApplicationName("late")));
    await().until(() -> application.report().getCurrentApplicationAttemptId().getAttemptId() > 1);
    hdfs.rename(source.suffix(".hidden"), source);

    Probe master = await().until(application::mastersThatRan, masters -> !masters.isEmpty()).get(0);
    assertThat(master.assertRanOn(Hadoops.NEW).logLine()).contains("name=late");
  }

  @Test
  void whenTheStateDirectoryIsDeletedAndMadeAgain() throws Exception {
    // No node gives this runtime by itself.
    Cli.policy(newNode, "set", "--default", "fragile").succeed();
    awaitBothDecide(ContainerSpec::new, "runtime fragile");
    ScriptedAppMaster application = yarn.submit(new ContainerSpec());
    Container next = application.allocate(otherThan(nodeOf(application.master())).nodeId());

    hdfs.delete(path("/crossfade"), true);
    hdfs.mkdirs(path("/crossfade"));

    application
        .awaitRun(application.start(next, new ContainerSpec()))
        .assertRanOn("fragile", Hadoops.OLD);
    assertThat(publishedPolicy().policy().orElseThrow().defaultRuntime()).isEqualTo("fragile");
    yarn.submit(new ContainerSpec()).master().assertRanOn("fragile", Hadoops.OLD);
  }

  @Test
  void whenTwoNodesRaceToPin() throws Exception {
    for (int round = 0; round < 5; round++) {
      ScriptedAppMaster application = yarn.submit(new ContainerSpec().unmanaged());
      Container onOld = application.allocate(oldNode.nodeId());
      Container onNew = application.allocate(newNode.nodeId());

      // Left alone, each node would give the container its own crossfade.unpinned-runtime.
      var racing = new FutureTask<>(() -> application.start(onOld, new ContainerSpec()));
      new Thread(racing).start();
      Probe second = application.awaitRun(application.start(onNew, new ContainerSpec()));
      Probe first = application.awaitRun(racing.get());

      assertThat(first.logLine()).isEqualTo(second.logLine());
      Distribution winner = first.logLine().contains("hadoop2") ? Hadoops.OLD : Hadoops.NEW;
      first.assertRanOn(winner);
      second.assertRanOn(winner);
      application.kill();
    }
  }

  @Test
  void whenANodeIsKilledAndComesBackWithoutHdfs() throws Exception {
    for (Daemon node : List.of(oldNode, newNode)) {
      Distribution foreign = otherThan(node).distribution();
      ScriptedAppMaster application =
          yarn.submit(ContainerSpec.requesting(Probe.runtimeOf(foreign)));
      application.worker(node.nodeId()).assertRanOn(foreign);

      nameNode.kill();
      node.kill();
      node.start();
      try {
        application.worker(node.nodeId()).assertRanOn(foreign);
      } finally {
        startNameNode();
      }
    }
  }

  @Test
  void whenTheNameNodeRestartsALaunchWaits() throws Exception {
    ScriptedAppMaster application = yarn.submit(ContainerSpec.requesting("hadoop2"));
    Daemon otherNode = otherThan(nodeOf(application.master()));
    Container kept = application.allocate(otherNode.nodeId());
    Container dropped = application.allocate(otherNode.nodeId());

    nameNode.kill();
    Probe waiting = application.start(kept, new ContainerSpec());
    Probe killed = application.start(dropped, new ContainerSpec());
    awaitWaiting(application, otherNode);
    application.stop(dropped);
    int exitStatus = application.awaitRefusal(killed).getExitStatus();
    startNameNode();

    assertThat(exitStatus).isEqualTo(ContainerExitStatus.KILLED_BY_APPMASTER);
    application.awaitRun(waiting).assertRanOn(Hadoops.OLD);
  }

  @Test
  void inSafeModeRunningApplicationsGoOnAndNewOnesWait() throws Exception {
    ScriptedAppMaster running = yarn.submit(ContainerSpec.requesting("hadoop2"));
    Daemon otherNode = otherThan(nodeOf(running.master()));
    awaitBothDecide(ContainerSpec::new, "default");

    safeMode(SafeModeAction.SAFEMODE_ENTER);
    ScriptedAppMaster fresh;
    try {
      running.worker(otherNode.nodeId()).assertRanOn(Hadoops.OLD);
      fresh = yarn.submit(ContainerSpec.requesting("hadoop3"));
      awaitWaiting(fresh, oldNode, newNode);
    } finally {
      safeMode(SafeModeAction.SAFEMODE_LEAVE);
    }

    fresh.master(1).assertRanOn(Hadoops.NEW);
  }

  private void safeMode(SafeModeAction action) throws IOException {
    ((DistributedFileSystem) hdfs).setSafeMode(action);
  }

  private static void awaitWaiting(ScriptedAppMaster application, Daemon... nodes) {
    await()
        .until(
            () -> {
              for (Daemon node : nodes) {
                if (node.log().contains("Waiting to learn the runtime of " + application.id())) {
                  return true;
                }
              }
              return false;
            });
  }

  @Test
  void aLongOutageEndsInAClearFailureAndNeverInAnotherRuntime() throws Exception {
    ScriptedAppMaster application = yarn.submit(ContainerSpec.requesting("hadoop2"));
    Daemon otherNode = otherThan(nodeOf(application.master()));
    otherNode.set("crossfade.launch-timeout", "3s").restart();
    Container container = application.allocate(otherNode.nodeId());

    nameNode.kill();
    try {
      assertThat(
              application
                  .awaitRefusal(application.start(container, new ContainerSpec()))
                  .getDiagnostics())
          .contains("still unknown after 3 s (crossfade.launch-timeout)", "Connection refused");
    } finally {
      startNameNode();
      otherNode.set("crossfade.launch-timeout", "5m").restart();
    }

    application.worker(otherNode.nodeId()).assertRanOn(Hadoops.OLD);
  }

  @Test
  @Tag("extended")
  void aNameNodeThatHangsIsAnOutageToo() throws Exception {
    Map<Probe, ScriptedAppMaster> launches = new HashMap<>();
    ProcessHandle process =
        Machine.processesIn(sandbox.directory().resolve(nameNode.name())).get(0);
    oldNode.set("crossfade.launch-timeout", "3s").restart();
    newNode.set("crossfade.launch-timeout", "3s").restart();

    Machine.signal("STOP", process);
    try {
      for (Daemon node : List.of(oldNode, newNode)) {
        ScriptedAppMaster application = yarn.submit(new ContainerSpec().unmanaged());
        launches.put(
            application.start(application.allocate(node.nodeId()), new ContainerSpec()),
            application);
      }
      for (var launch : launches.entrySet()) {
        assertThat(launch.getValue().awaitRefusal(launch.getKey()).getDiagnostics())
            .contains("still unknown after 3 s", "SocketTimeoutException");
      }
    } finally {
      Machine.signal("CONT", process);
      oldNode.set("crossfade.launch-timeout", "5m").restart();
      newNode.set("crossfade.launch-timeout", "5m").restart();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rare|pinned to rare, and this node has only",
        "disputed|on this node disputed is Hadoop 3.3.6"
      })
  void aNodeThatCannotGiveThePinnedRuntimeRefuses(String runtime, String diagnostic)
      throws Exception {
    ScriptedAppMaster application = yarn.submit(new ContainerSpec().unmanaged());
    application
        .worker(oldNode.nodeId(), ContainerSpec.requesting(runtime))
        .assertRanOn(runtime, Hadoops.OLD);

    Probe refused = application.start(application.allocate(newNode.nodeId()), new ContainerSpec());

    assertThat(application.awaitRefusal(refused).getDiagnostics()).contains(diagnostic);
  }

  @Test
  void aNodeWhoseRuntimeBreaksTakesNoWorkUntilItIsMended() throws Exception {
    for (Daemon node : List.of(oldNode, newNode)) {
      whileBroken(
          node,
          () ->
              assertThat(yarn.client().getNodeReports(NodeState.UNHEALTHY))
                  .singleElement()
                  .extracting(NodeReport::getHealthReport)
                  .asString()
                  .contains("runtime fragile is broken", fragileJars.get(node).toString()));
    }
    yarn.submit(ContainerSpec.requesting("fragile")).master().assertRanOn("fragile", Hadoops.OLD);
  }

  @Test
  void onlyThePinsOfFinishedApplicationsGoEvenIfTheDecidingNodeDies() throws Exception {
    ScriptedAppMaster running = yarn.submit(new ContainerSpec());
    running.master();
    ScriptedAppMaster finished = yarn.submit(new ContainerSpec());
    Daemon decider = nodeOf(finished.master());
    // The ResourceManager knows neither of these, but only the first is its own cluster's.
    PinStore pins = new PinStore(new StateDirectory(yarn.conf()));
    Pin own = pins.find(finished.id()).orElseThrow();
    ApplicationId forgotten = ApplicationId.newInstance(1, 1);
    ApplicationId foreign = ApplicationId.newInstance(1, 2);
    pins.pinIfAbsent(foreign, new Pin(own.decision(), "0ther"));

    decider.kill();
    try {
      pins.pinIfAbsent(forgotten, own);
      finished.kill();
      await().until(() -> !isPinned(finished) && pins.find(forgotten).isEmpty());
    } finally {
      decider.start();
    }

    assertThat(isPinned(running)).isTrue();
    assertThat(pins.find(foreign)).isPresent();
  }

  @Test
  void aNodeThatKnowsTheApplicationAsksTheNameNodeNothing() throws Exception {
    ScriptedAppMaster application = yarn.submit(new ContainerSpec());
    Daemon decider = nodeOf(application.master());
    long afterDeciding = nameNodeCallsAbout(application);

    for (int i = 0; i < 3; i++) {
      application.worker(decider.nodeId());
      application.worker(otherThan(decider).nodeId());
    }

    assertThat(nameNodeCallsAbout(application)).isEqualTo(afterDeciding + 1);
  }

  private long nameNodeCallsAbout(ScriptedAppMaster application) throws IOException {
    return nameNode
        .log()
        .lines()
        .filter(line -> line.contains("src=/crossfade/pins/" + application.id()))
        .count();
  }
}
