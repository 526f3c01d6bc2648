package dev.crossfade.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Planning makes no call, so the NameNode need not exist. */
class ShadowPlanTest {
  private static ShadowPlan plan(String argument, @Nullable String scratch, String... outputs)
      throws IOException {
    Configuration conf = new Configuration();
    conf.set("fs.defaultFS", "hdfs://localhost:1");
    return new ShadowPlan(
        new JobSpec("job", List.of("hadoop", argument), List.of(outputs), false), scratch, conf);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          /data/out                    | /data/out                           | S
          /data/out/                   | -Dto=/data//out/                    | -Dto=S/
          /data/out                    | hdfs://localhost:1/data/out/sub     | S/sub
          hdfs://localhost:1/data/out  | hdfs:///data/out,/data/out          | S,S
          /data/out                    | rm -r '/data/out'; run /data/out>f  | rm -r 'S'; run S>f
          /data/out                    | /data/out2 /old/data/out /data/out  | /data/out2 /old/data/out S
          /data/day=1 a                | to "/data/day=1 a"                  | to "S"
          out                          | ./out out /in/kind=out /in/out      | S S /in/kind=out /in/out
          """)
  void everySpellingOfTheOutputIsRedirected(String output, String argument, String expected)
      throws IOException {
    ShadowPlan plan = plan(argument, "/scratch", output);
    assertThat(plan.shadowCommand.get(1).replaceAll("/scratch/[\\w-]+/output", "S"))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /data/other                          | does not name the output
          /data/out caf\ufffd                  | locale
          /data/out hdfs://alias/data/out      | may or may not
          /data/out $ROOT/data/out             | may or may not
          /data/out ${ROOT}/data/out           | may or may not
          /data/out to:/data/out               | may or may not
          rm -r /data/out*; run /data/out      | may or may not
          """)
  void aCommandThatCouldReachTheLeadersOutputIsRefused(String argument, String reason) {
    assertThatThrownBy(() -> plan(argument, null, "/data/out")).hasMessageContaining(reason);
  }

  @Test
  void outputsAndScratchMustBeDeclaredAndApart() {
    assertThatThrownBy(() -> plan("/a", null)).hasMessageContaining("no output is declared");
    assertThatThrownBy(() -> plan("/a", "/a/scratch", "/a")).hasMessageContaining("overlaps");
    assertThatThrownBy(() -> plan("/a /a/b", null, "/a", "/a/b")).hasMessageContaining("overlap");
    assertThatThrownBy(() -> plan("/a*", null, "/a*")).hasMessageContaining("glob");
    assertThatThrownBy(() -> plan("/", null, "/")).hasMessageContaining("root");
    assertThatThrownBy(() -> plan("/a", "/s; rm", "/a")).hasMessageContaining("plain path");
  }
}
