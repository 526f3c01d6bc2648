package dev.crossfade.it.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.checks.doctor.Finding;
import dev.crossfade.checks.doctor.FindingType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Doctor's rules on a directory with two nameservices, each of which has needs of its own. */
class DoctorFederationTest extends CorrectSite {
  private void addAPair() throws IOException {
    set(
        """
        dfs.nameservices=main,logs
        dfs.ha.namenodes.logs=c,d
        dfs.namenode.http-address.logs.c=localhost:4
        dfs.namenode.http-address.logs.d=localhost:5
        dfs.namenode.shared.edits.dir.logs=file:///nfs/edits
        dfs.client.failover.proxy.provider.logs=Provider
        """);
  }

  @Test
  void twoCorrectPairsHaveNoFindingWithAnyFormOfTheirKeys() throws IOException {
    addAPair();
    set("dfs.ha.fencing.methods=;dfs.ha.fencing.methods.main=shell(true)");
    set("dfs.ha.fencing.methods.logs.c=sshfence;dfs.ha.fencing.methods.logs.d=sshfence");
    assertThat(examine(conf).all()).isEmpty();
  }

  @Test
  void fencingThatDoesNothingIsAdvisedOnlyWhereThereAreJournalNodes() throws IOException {
    addAPair();
    set("dfs.ha.fencing.methods=");
    assertThat(assertOnly("failover", "NameNodes of logs", "methods.logs to one that cuts"))
        .extracting(Finding::properties)
        .containsExactly(Map.of(), Map.of("dfs.ha.fencing.methods.main", "shell(/bin/true)"));
    set("dfs.ha.fencing.methods=sshfence");
    assertThat(assertOnly("fencing", "dfs.ha.fencing.methods.main")).hasSize(1);
  }

  @Test
  void aLoneNameNodeBesideAPairHasPortsThatMoveAndASecondary() throws IOException {
    set("dfs.nameservices=main,lone");
    Files.writeString(
        conf.resolve("hadoop-env.sh"),
        "unset HDFS_SECONDARYNAMENODE_OPTS\n",
        StandardOpenOption.APPEND);

    List<Finding> found = examine(conf).all();

    assertThat(found)
        .extracting(Finding::id)
        .containsExactly(FindingType.AGENT_OPTION, FindingType.HDFS_HA, FindingType.DEFAULT_PORT);
    assertThat(found.get(0).fix()).contains("HDFS_SECONDARYNAMENODE_OPTS");
    assertThat(found.get(1).problem()).contains("NameNode of lone");
    assertThat(found.get(2).properties())
        .containsOnly(
            Map.entry("dfs.namenode.http-address", "0.0.0.0:50070"),
            Map.entry("dfs.namenode.secondary.http-address", "0.0.0.0:50090"));
  }

  @Test
  void anotherClustersNameServiceIsLeftAlone() throws IOException {
    set("dfs.nameservices=main,remote;dfs.internal.nameservices=main");
    assertThat(examine(conf).all()).isEmpty();
  }
}
