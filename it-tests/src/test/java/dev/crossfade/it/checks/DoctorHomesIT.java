package dev.crossfade.it.checks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.checks.doctor.FindingType;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Doctor's rules on other homes than the main pair, each of which takes seconds to load. */
@Tag("extended")
@NoCluster
class DoctorHomesIT extends CorrectSite {
  @Test
  void stock210NeedsMoreThan27AndAllowsMore() throws IOException {
    Path older = Hadoops.release("2.10.2").home();
    Path newer = Hadoops.release("3.4.1").home();
    upgrade = upgrade(older, newer);
    set(
        "crossfade.runtime.hadoop2.home=%s;crossfade.runtime.hadoop3.home=%s;yarn.resourcemanager.ha.curator-leader-elector.enabled=true"
            .formatted(older, newer));
    assertOnly("nm-supervised");
    set("yarn.nodemanager.recovery.supervised=true;dfs.data.transfer.protection=integrity");
    assertOnly("sasl-qop", "HADOOP_DATANODE_OPTS");
  }

  @Test
  void aVendorsSplitHomeIsReadLikeApaches() throws IOException {
    Path split = Hadoops.splitCopy(Hadoops.NEW, directory.resolve("vendor"));
    upgrade = upgrade(split, Hadoops.OLD.home());
    set("crossfade.runtime.hadoop3.home=" + split);
    assertOnly("distcp", "hadoop-mapreduce");
  }

  @Test
  void aBuildThatThePatchesDoNotFitIsReported() throws IOException {
    Path split = Hadoops.splitCopy(Hadoops.NEW, directory.resolve("vendor"));
    Files.createSymbolicLink(
        split.resolve("hadoop-distcp.jar"),
        Hadoops.NEW.home().resolve("share/hadoop/tools/lib/hadoop-distcp-3.3.6.jar"));
    set("crossfade.runtime.hadoop3.home=" + split);
    Path hdfs = split.resolve("../hadoop-hdfs/hadoop-hdfs-3.3.6.jar");
    try (var jar = ownCopyOf(hdfs)) {
      Files.delete(
          jar.getPath(
              "org/apache/hadoop/hdfs/server/datanode/fsdataset/impl/",
              "FsDatasetAsyncDiskService$ReplicaFileDeleteTask.class"));
    }
    upgrade = upgrade(Hadoops.OLD.home(), split);
    assertOnly("extra-patch", "datanode-trash", "runs without it");
    try (var jar = FileSystems.newFileSystem(hdfs)) {
      Files.delete(jar.getPath("org/apache/hadoop/hdfs/server/datanode/DatanodeUtil.class"));
    }
    upgrade = upgrade(Hadoops.OLD.home(), split);
    assertThat(examine(conf).all())
        .filteredOn(finding -> finding.id() == FindingType.PATCH_FAILED)
        .anyMatch(finding -> finding.toString().contains("datanode-layout"));
    try (var jar = ownCopyOf(split.resolve("hadoop-common-3.3.6.jar"))) {
      Files.writeString(jar.getPath("common-version-info.properties"), "version=3.1.1.3.1.0.0-78");
    }
    upgrade = upgrade(Hadoops.OLD.home(), split);
    assertOnly("unsupported-version", "3.1.1.3.1.0.0-78");
  }

  @Test
  void aNodeManagerThatCallsItsExecutorInAnotherWayIsReported() throws IOException {
    Path split = Hadoops.splitCopy(Hadoops.OLD, directory.resolve("vendor"));
    set("crossfade.runtime.hadoop2.home=" + split);
    String name = "hadoop-yarn-server-nodemanager-2.7.3.jar";
    try (var jar = ownCopyOf(split.resolveSibling("hadoop-yarn").resolve(name))) {
      Path launch =
          jar.getPath(
              "org/apache/hadoop/yarn/server/nodemanager/containermanager/launcher",
              "ContainerLaunch.class");
      String parameters = "(Ljava/io/OutputStream;Ljava/util/Map;Ljava/util/Map;";
      String code = Files.readString(launch, ISO_8859_1);
      Files.writeString(
          launch,
          code.replace(parameters + "Ljava/util/List;", parameters + "Ljava/util/Date;"),
          ISO_8859_1);
    }
    upgrade = upgrade(split, Hadoops.NEW.home());
    assertThat(examine(conf).all())
        .filteredOn(finding -> finding.id() == FindingType.EXECUTOR_SIGNATURE)
        .singleElement()
        .asString()
        .contains("vendor", "writeLaunchEnv(OutputStream, Map, Map, Date)");
  }

  /** Replaces a link to a jar by a copy, and opens that. */
  private static FileSystem ownCopyOf(Path link) throws IOException {
    Path original = link.toRealPath();
    Files.delete(link);
    return FileSystems.newFileSystem(Files.copy(original, link));
  }
}
