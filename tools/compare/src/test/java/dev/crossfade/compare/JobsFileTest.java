package dev.crossfade.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobsFileTest {
  @TempDir Path directory;

  private List<JobSpec> read(String text) throws IOException {
    return JobsFile.read(Files.writeString(directory.resolve("jobs.yaml"), text));
  }

  @Test
  void valuesStayAsTheyWereTyped() throws IOException {
    List<JobSpec> jobs =
        read(
            """
            \uFEFF# nightly
            - name: 010
              output: [/a, /b]
              command: [run, 1.10, no]
            - name: mail
              leader-only: Yes
              command: |
                one
                two
            """
                .replace("\n", "\r\n"));
    assertThat(jobs.get(0))
        .usingRecursiveComparison()
        .isEqualTo(new JobSpec("010", List.of("run", "1.10", "no"), List.of("/a", "/b"), false));
    assertThat(jobs.get(1))
        .usingRecursiveComparison()
        .isEqualTo(new JobSpec("mail", List.of("bash", "-ec", "one\ntwo"), List.of(), true));
  }

  @Test
  void theWordsOfACommandKeepTheirBlanks() throws IOException {
    assertThat(read("- {name: a, command: [run, \"-Dseparator=\\t\", ' ', '']}").get(0).command)
        .containsExactly("run", "-Dseparator=\t", " ", "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          - {name: b, command: c, leader_only: true}  | 'leader_only' is not one of the fields
          - {name: b, command: c, leader-only: ture}  | leader-only is true or false
          - {name: b, command: c, command: d}         | command appears twice
          - {name: a, command: c}                     | another job is called 'a'
          - {name: b}                                 | a job needs a name and a command
          - {name: b, command: []}                    | expected some text
          - name: b: c                                | mapping values
          """)
  void aMistakeNamesItsLine(String second, String message) {
    assertThatThrownBy(() -> read("- {name: a, command: c}\n" + second))
        .hasMessageContaining("jobs.yaml: line 2: " + message);
  }

  @Test
  void anEmptyOrHugeFileIsRefused() {
    assertThatThrownBy(() -> read("# none\n")).hasMessageContaining("expected a list of jobs");
    assertThatThrownBy(() -> read("#".repeat(3 << 20))).hasMessageContaining("2 MiB");
  }
}
