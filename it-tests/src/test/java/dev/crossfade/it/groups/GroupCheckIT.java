package dev.crossfade.it.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A NameNode with hashed groups answers as a stock one does. */
@NoCluster
class GroupCheckIT {
  @Test
  void everyAnswerIsStockHadoops(@TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      sandbox.start();
      Permissions stock = Permissions.start(sandbox);
      Permissions patched = Permissions.start(sandbox, Hadoops.AGENT);

      assertThat(stock.indexesGroups()).isFalse();
      assertThat(patched.indexesGroups()).isTrue();
      for (long seed = 1; seed <= 3; seed++) {
        List<String> answers = stock.answers(seed);
        for (String kind : List.of("allowed", "Permission denied")) {
          assertThat(answers)
              .filteredOn(answer -> answer.startsWith(kind))
              .hasSizeGreaterThan(1_000);
        }
        assertThat(patched.answers(seed)).as("seed %d", seed).isEqualTo(answers);
      }
    }
  }

  @Tag("extended")
  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "3.4.1", "3.5.0"})
  void aHadoopWithASetNeedsNoPatch(String version) throws Exception {
    String home = Hadoops.release(version).home().toString();

    assertThat(Cli.run("patches", "--home", home).succeed())
        .containsPattern("group-check +not needed");
  }
}
