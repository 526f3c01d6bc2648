package dev.crossfade.it.environment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With the patch {@code task-variables}, Hadoop 3 reads a list as the client's Hadoop did. */
@NoCluster
@Tag("extended")
class TaskVariablesIT {
  private static final String LIST = "B=1,A=$B,app.threads=2, SPACED=3,LD_LIBRARY_PATH=/job,B=4";

  @ParameterizedTest
  @CsvSource({"2.7.3, hadoop2, 3.3.6", "2.7.3, hadoop2, 3.5.0", "2.10.2, hadoop2.10, 3.4.1"})
  void theJobOfAHadoop2ClientGetsWhatItGotThere(String old, String client, String runtime)
      throws Exception {
    assertThat(read(runtime, client, Hadoops.AGENT)).contains("A=1,").isEqualTo(read(old, ""));
  }

  @Test
  void anyOtherJobGetsWhatStockHadoop3Gives() throws Exception {
    assertThat(read("3.3.6", "", Hadoops.AGENT))
        .isEqualTo(read("3.3.6", "hadoop2"))
        .contains("A=,")
        .doesNotContain("app.threads", "SPACED");
  }

  private static String read(String version, String client, String... options) throws Exception {
    ProcessBuilder java =
        Java.command(
            Java.jarsOf(Hadoops.release(version).home()),
            List.of(options),
            ReadTaskVariables.class.getName(),
            LIST);
    java.environment().put("CROSSFADE_CLIENT", client);
    return Cli.run(java).succeed();
  }
}
