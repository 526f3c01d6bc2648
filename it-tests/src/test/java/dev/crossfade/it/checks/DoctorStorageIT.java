package dev.crossfade.it.checks;

import static dev.crossfade.it.support.Hadoops.path;
import static dev.crossfade.it.support.StorageBean.awaitCanGoBack;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.hdfs.Hdfs;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.sandbox.Daemon;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Doctor judges the way back by what daemons say of their storage, under unchanged settings. */
@Tag("extended")
class DoctorStorageIT {
  @Test
  void aDaemonThatCannotGoBackIsAFindingUntilItCan(@TempDir Path directory) throws Exception {
    try (Hdfs hdfs = new Hdfs(directory)) {
      hdfs.sandbox().addMasters(Hadoops.OLD);
      Daemon history =
          hdfs.sandbox().add(Role.HISTORY_SERVER, Hadoops.NEW).javaOptions(Hadoops.AGENT);
      Daemon nameNode = hdfs.nameNode().javaOptions(Hadoops.AGENT);
      hdfs.sandbox().start();
      hdfs.moveStock(nameNode, Hadoops.NEW, Hdfs.STARTED);
      hdfs.files().mkdirs(path("/striped"));
      hdfs.files().setErasureCodingPolicy(path("/striped"), "RS-6-3-1024k");

      hdfs.move(nameNode, Hadoops.NEW);
      assertThat(storageFindings(nameNode))
          .singleElement()
          .asString()
          .contains("NameNode", "the erasure coding policy of /striped");

      hdfs.files().delete(path("/striped"), true);
      hdfs.move(nameNode, Hadoops.NEW);
      awaitCanGoBack(history);
      assertThat(storageFindings(nameNode)).isEmpty();
    }
  }

  private static List<String> storageFindings(Daemon daemon) throws Exception {
    Cli run =
        Cli.run(
            "doctor",
            "--json",
            "--ignore=daemon-start",
            "--conf=" + daemon.confDirectory(),
            "--home=" + Hadoops.OLD.home(),
            "--home=" + Hadoops.NEW.home());
    return new ObjectMapper()
        .readTree(run.out())
        .required("findings")
        .valueStream()
        .filter(finding -> finding.path("id").asText().equals("storage"))
        .map(JsonNode::toString)
        .toList();
  }
}
