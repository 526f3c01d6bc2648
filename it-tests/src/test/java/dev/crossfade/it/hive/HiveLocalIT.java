package dev.crossfade.it.hive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A wide range of HiveQL in local mode gives the rows that it gives on Hadoop 2.7.3. */
@Tag("extended")
class HiveLocalIT {
  private static final String[] SCRIPTS = {"hive/core.sql", "hive/wide.sql"};

  @TempDir private Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"1.2.1", "2.1.1"})
  void byTheAgentAndByPatchedJars(String version) throws Exception {
    HiveRelease hive = HiveRelease.of(version);
    HiveRelease patched = hive.patchedInto(directory);
    List<String> expected = HiveHost.rowsOnHadoop2(hive, directory.resolve("old"), SCRIPTS);
    assertThat(expected).contains("ann\t2\t11.52\t2016-01-05", "zo\tNULL", "west\t4.44");

    try (Sandbox local = HiveHost.localMode(directory.resolve("new"))) {
      for (Distribution hadoop :
          List.of(Hadoops.NEW, Hadoops.release("3.4.1"), Hadoops.release("3.5.0"))) {
        assertThat(new HiveHost(local, hive, hadoop).withAgent().cli(SCRIPTS))
            .as("the CLI with the agent, on " + hadoop)
            .isEqualTo(expected);
        HiveHost noAgent = new HiveHost(local, patched, hadoop).withHadoopFirst();
        assertThat(noAgent.jdbc("jdbc:hive2://", SCRIPTS))
            .as("an embedded HiveServer2 with patched jars, on " + hadoop)
            .isEqualTo(expected);
      }
    }
  }
}
