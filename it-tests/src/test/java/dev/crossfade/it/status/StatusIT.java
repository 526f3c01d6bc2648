package dev.crossfade.it.status;

import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One cluster through every phase of the runbook. */
@Tag("extended")
class StatusIT {
  private final SoftAssertions softly = new SoftAssertions();
  private Sandbox sandbox;
  private Daemon nameNode;
  private Daemon node;

  @Test
  void eachPhaseShowsWithWhatBlocksTheNext(@TempDir Path directory) throws Exception {
    try (Sandbox started = Sandboxes.withQuickCloses(directory)) {
      sandbox = started;
      Sandboxes.stopNodeManagersQuickly(sandbox);
      sandbox.set(Names.RECORD_INTERVAL, "1s").addMasters(Hadoops.OLD);
      // One that the settings name, and that does not answer, would block every phase.
      sandbox.unset("mapreduce.jobhistory.address").unset("mapreduce.jobhistory.webapp.address");
      nameNode = sandbox.first(Role.NAME_NODE);
      node = Hadoops.PLUGIN.installOn(sandbox.add(Role.NODE_MANAGER, Hadoops.OLD));
      List.of(Role.values()).forEach(role -> sandbox.all(role).forEach(StatusIT::addAgent));
      sandbox.start();
      softly.check(this::passThroughAllPhases);
    }
    softly.assertAll();
  }

  private void passThroughAllPhases() throws Exception {
    install();
    rollAndSwitch();
    commitAndRetire();
  }

  private static void addAgent(Daemon daemon) {
    daemon.javaOptions(Hadoops.AGENT);
  }

  private void install() throws Exception {
    try (Yarn yarn = new Yarn(sandbox)) {
      for (String runtime : List.of("hadoop2", "hadoop3")) {
        yarn.submit(ContainerSpec.requesting(runtime)).master();
        yarn.killAll();
      }
    }
    softly
        .assertThat(awaitStatus("50.0% of 2 runs", "Recorders: " + webOf(node)))
        .startsWith("Phase: install.")
        .contains("Nothing that this status covers blocks the next phase, roll.")
        .contains("Policy: the nodes' own, default hadoop2", "\ndefault 2 50.0% ")
        .containsPattern("1 2.7.3 \\d+\\.\\d+\\S+ hadoop2=2.7.3 hadoop3=3.3.6 own running")
        .doesNotContain("Warnings");
  }

  private void rollAndSwitch() throws Exception {
    nameNode.upgradeTo(Hadoops.NEW);
    sandbox.awaitWritable();
    softly.assertThat(status()).startsWith("Phase: roll.").contains("Daemons on Hadoop 2: 3 (");

    restartOthers();
    softly
        .assertThat(awaitStatus("Phase: finalize.", "hadoop2=2.7.3"))
        .contains("rolling upgrade is not finalized");

    sandbox.finalizeUpgrade();
    Cli.policy(node, "set", "--percent", "hadoop3=10").succeed();
    softly
        .assertThat(awaitStatus("hadoop3=3.3.6 1 running", "Recorders: "))
        .startsWith("Phase: switch.")
        .contains("revision 1, default hadoop2, 10% on hadoop3")
        .contains("to Hadoop 2 by default", "Runs on Hadoop 2 in the period: 1.")
        .doesNotContain("Warnings");
    Cli.policy(node, "set", "--default", "hadoop3", "--percent", "hadoop3=0").succeed();
  }

  private void commitAndRetire() throws Exception {
    sandbox.set(Names.FORMATS, "hadoop3");
    nameNode.upgradeTo(Hadoops.NEW);
    sandbox.awaitWritable();
    softly
        .assertThat(status())
        .startsWith("Phase: commit.")
        .contains("keep Hadoop 2's formats: 3 (", "rolling upgrade is not finalized");

    restartOthers();
    sandbox.finalizeUpgrade();
    awaitStatus("Phase: retire.", "still have a Hadoop 2 runtime: 1 (");

    node.set(Names.RUNTIMES, "hadoop3").set(Names.DEFAULT_RUNTIME, "hadoop3").restart();
    awaitStatus("Phase: done.");

    nameNode.kill();
    Cli partial = run();
    softly.assertThat(partial.exitCode()).isEqualTo(1);
    softly
        .assertThat(partial.out())
        .startsWith("Phase: unknown.")
        .contains("HDFS could not be read", "The records could not be read", "hadoop3=3.3.6");
  }

  private void restartOthers() throws Exception {
    for (Role role : List.of(Role.DATA_NODE, Role.RESOURCE_MANAGER, Role.NODE_MANAGER)) {
      sandbox.first(role).upgradeTo(Hadoops.NEW);
    }
    sandbox.awaitWritable();
  }

  private static String webOf(Daemon node) {
    return node.setting("yarn.nodemanager.webapp.address");
  }

  /** For what a node tells late, as Hadoop keeps its beans for ten seconds. */
  private String awaitStatus(String... parts) {
    return await().until(this::status, text -> Stream.of(parts).allMatch(text::contains));
  }

  private String status() throws Exception {
    return run().succeed().replaceAll(" +", " ");
  }

  /** With a client's settings, which name no runtime. */
  private Cli run() throws Exception {
    Cli run = Cli.run("status", "--conf", sandbox.confDirectory().toString());
    System.out.println(run.out() + run.err());
    return run;
  }
}
