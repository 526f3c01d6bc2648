package dev.crossfade.yarn.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.InheritedVariables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Hadoop2NodeManagerTest {
  @TempDir Path recovery;
  private final Configuration conf = new Configuration(false);

  private Hadoop2NodeManager recall(boolean linuxExecutor) {
    return Hadoop2NodeManager.recall(
        Optional.of(recovery), HadoopVersion.of("3.3.6"), linuxExecutor, conf);
  }

  /** Each row has the executors under which a job gets the variable. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # name                    | unchanged     | changed       | new | no record
          SITE_DATA                 | default linux | default linux | -   | default
          site.data                 | default linux | default linux | -   | default
          KEYTAB_DIR                | default linux | default linux | -   | default
          TMPDIR                    | default       | default       | -   | default
          LD_PRELOAD                | default       | default       | -   | default
          AWS_SECRET_ACCESS_KEY     | default linux | -             | -   | -
          db_password               | default linux | -             | -   | -
          API_KEY                   | default linux | -             | -   | -
          JAVA_TOOL_OPTIONS         | default linux | -             | -   | -
          HADOOP_OPTS               | default linux | -             | -   | -
          CLASSPATH                 | default linux | -             | -   | -
          HADOOP_ENV_PROCESSED      | default linux | -             | -   | -
          HADOOP_CREDSTORE_PASSWORD | -             | -             | -   | -
          """)
  void aJobGetsOnlyWhatItHadOnHadoop2(
      String name, String unchanged, String changed, String added, String noRecord) {
    for (String executor : new String[] {"default", "linux"}) {
      boolean linux = executor.equals("linux");
      assertThat(InheritedVariables.withoutRecord(linux).includes(name, "a"))
          .isEqualTo(noRecord.contains(executor));

      Hadoop2NodeManager.record(recovery, "2.7.3", Map.of(name, "a"), linux);
      assertThat(recall(linux).variables.includes(name, "a"))
          .isEqualTo(unchanged.contains(executor));
      assertThat(recall(linux).variables.includes(name, "b")).isEqualTo(changed.contains(executor));

      Hadoop2NodeManager.record(recovery, "2.7.3", Map.of(), linux);
      assertThat(recall(linux).variables.includes(name, "a")).isEqualTo(added.contains(executor));
    }
  }

  @Test
  void theRecordHoldsTheVersionAndNoValueAndIsDiscardedIfDamaged() throws IOException {
    Hadoop2NodeManager.record(recovery, "2.7.3", Map.of("A\n:B", "x", "TOKEN", "hunter2"), true);
    Path file = recovery.resolve("hadoop2-variables");

    assertThat(file).content().doesNotContain("hunter2");
    assertThat(recall(true).was27()).isTrue();
    assertThat(recall(true).variables.includes("A\n:B", "x")).isTrue();

    Files.writeString(file, Files.readString(file) + "damage");
    assertThat(recall(true).was27()).isFalse();
    assertThat(recall(true).variables.includes("A\n:B", "x")).isFalse();
  }

  @Test
  void theSitesVariablesThatJobsDoNotGetAreNamed() {
    Hadoop2NodeManager.record(
        recovery, "2.10.2", Map.of("KEPT", "1", "GONE", "1", "SSH_TTY", "1"), false);

    recall(false)
        .reportVariables(
            Map.of("KEPT", "2", "NEW", "1", "LISTED", "1", "HADOOP_OS_TYPE", "Linux"),
            Set.of("LISTED"),
            conf);

    assertThat(conf.get(InheritedVariables.WITHHELD_KEY)).isEqualTo("NEW");
    assertThat(conf.get(InheritedVariables.LOST_KEY)).isEqualTo("GONE");
  }
}
