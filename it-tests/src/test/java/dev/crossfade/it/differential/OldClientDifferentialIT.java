package dev.crossfade.it.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.crossfade.it.support.Hadoops;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * A stock 2.7.3 client runs the same commands and calls against a 2.7.3 cluster and a patched 3.3.6
 * one, and must get the same results. The commands are in the resource directory {@code
 * differential}.
 */
@Tag("extended")
class OldClientDifferentialIT {
  /** The probes that may differ, and why. */
  private static final Map<String, String> ACCEPTED = new HashMap<>();

  static {
    accept(
        "The refusal is the same, in other words",
        "! hadoop fs -setrep 1000 /files/words",
        "! hadoop fs -setfacl -m default:user:bob:r-- /acl/file",
        "! sudo -u bob hadoop fs -rm -skipTrash /sticky/hers",
        "! sudo -u alice hadoop fs -ls /private/below",
        "! sudo -u alice hadoop fs -mkdir /files/hers",
        "! sudo -u alice hadoop fs -chmod 777 /files/words",
        "! sudo -u alice hadoop fs -chown bob /sticky/hers",
        "! sudo -u alice hadoop fs -chgrp guests /sticky/hers",
        "! sudo -u alice hadoop fs -setfacl -b /acl/file",
        "append to a missing file");
    accept(
        "Both refuse a path that leads through a file, and Hadoop 3 says that this is why",
        "! hadoop fs -mkdir -p /files/words/below",
        "! sudo -u alice hadoop fs -ls /files/words/below",
        "exists below a file as alice",
        "create below a file",
        "mkdirs below a file",
        "rename below a file",
        "webhdfs create below a file",
        "webhdfs mkdirs below a file",
        "webhdfs rename below a file");
    accept(
        "The exception is still an IOException, with the same message",
        "getXAttr of a missing name",
        "webhdfs getXAttr of a missing name");
    accept(
        "Hadoop 3 shows /.reserved, and lets those who may read a zone read its raw form",
        "! hadoop fs -mkdir /.reserved",
        "! hadoop fs -ls /.reserved",
        "! sudo -u alice hadoop fs -ls /.reserved/raw/zone");
    accept(
        "Hadoop 3 allows a zone inside a zone",
        "! hdfs crypto -createZone -keyName key -path /zone/nested");
    accept(
        "Hadoop 2.7 counts each snapshot as a folder, and the present files for a snapshot's",
        "hadoop fs -count /acl",
        "hadoop fs -count /acl/.snapshot/first");
    accept(
        "Hadoop 3 counts a file under each name that it has in a snapshot",
        "hadoop fs -du -s /acl");
    accept(
        "The NameNode writes this report, and has added erasure coding to it",
        "hdfs fsck /files/words -files");
    accept(
        "Hadoop 3 says why an application waits, and who killed it",
        "running: yarn application -status ${waiting} | grep Diagnostics",
        "yarn application -status ${waiting} | grep Diagnostics");
    accept(
        "A Hadoop 3 NodeManager adds logs of the container's launch",
        "yarn logs -applicationId ${application} | grep ^LogType | sort");
    accept(
        "A truncation shows as a close, where Hadoop 2.7 showed nothing", "inotify of a truncate");
    accept("Hadoop 3 has one more storage policy", "hdfs storagepolicies -listPolicies");
    accept(
        "The history server's address gains its scheme",
        "mapred job -status ${job} | grep ^Job.Tracking");
  }

  private static Map<String, Outcome> onOld;
  private static Map<String, Outcome> onNew;

  @BeforeAll
  static void probeBothClusters(@TempDir Path directory) throws Exception {
    onOld = ProbedCluster.probe(directory.resolve("old"), Hadoops.OLD, PluginInstaller.OLD_RUNTIME);
    onNew =
        ProbedCluster.probe(
            directory.resolve("new"), Hadoops.NEW, PluginInstaller.NEW_RUNTIME, Hadoops.AGENT);
  }

  @Test
  void bothClustersGetTheSameProbes() {
    assertThat(onOld).hasSizeGreaterThanOrEqualTo(60);
    assertThat(onNew.keySet()).containsExactlyElementsOf(onOld.keySet());
    assertThat(onOld.keySet()).containsAll(ACCEPTED.keySet());
  }

  /** Otherwise a broken probe would fail alike on both clusters, and pass. */
  @TestFactory
  Stream<DynamicTest> endsAsMeantOnHadoop2() {
    return onOld.entrySet().stream()
        .map(
            probe ->
                dynamicTest(
                    probe.getKey(),
                    () ->
                        assertThat(probe.getValue().succeeded())
                            .as("%s%n%s", probe.getKey(), probe.getValue().text())
                            .isEqualTo(probe.getValue().meantToSucceed())));
  }

  @TestFactory
  Stream<DynamicTest> givesTheSameResultOnHadoop3() {
    return onOld.keySet().stream().map(name -> dynamicTest(name, () -> compare(name)));
  }

  private static void compare(String name) {
    Outcome before = onOld.get(name);
    Outcome after = onNew.get(name);
    if (!ACCEPTED.containsKey(name)) {
      assertThat(after.text()).as(name).isEqualTo(before.text());
      return;
    }
    assertThat(after.text())
        .as("%s is listed as different: %s", name, ACCEPTED.get(name))
        .isNotEqualTo(before.text());
    if (before.succeeded()) {
      assertThat(after.succeeded())
          .as("%s may differ, but not fail:%n%s", name, after.text())
          .isTrue();
    }
  }

  private static void accept(String reason, String... probes) {
    for (String probe : probes) {
      ACCEPTED.put(probe, reason);
    }
  }
}
