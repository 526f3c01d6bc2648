package dev.crossfade.cli.compare;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which words are the job's, as a dry run on the local file system shows. */
class CompareCommandTest {
  @TempDir Path directory;
  private String output;

  @BeforeEach
  void writeSite() throws IOException {
    Files.writeString(directory.resolve("core-site.xml"), "<configuration/>");
    output = directory.resolve("out").toString();
  }

  static Stream<String> wordsOfBoth() {
    return Stream.of(
        "-Dkey=value",
        "-D",
        "--conf",
        "--output=x",
        "--dry-run",
        "--json",
        "--help",
        "-h",
        "-V",
        "--");
  }

  @ParameterizedTest
  @MethodSource("wordsOfBoth")
  void withoutTheDelimiterAWordOfBothIsRefused(String word) {
    Run run = dryRun("hadoop", word, "a=b", output);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).startsWith("'" + word + "' could be meant for the job or for compare");
  }

  @ParameterizedTest
  @MethodSource("wordsOfBoth")
  void afterTheDelimiterEveryWordIsTheJobs(String word) throws IOException {
    assertThat(shadowOf(dryRun("--", "hadoop", word, "a=b", output)))
        .startsWith("hadoop", word, "a=b")
        .hasSize(4);
  }

  @Test
  void otherWordsAreTheJobsWithoutTheDelimiter() throws IOException {
    String file = "@" + Files.writeString(directory.resolve("words"), "--help");

    assertThat(shadowOf(dryRun("-Dours=1", "run", "-files", "-host", file, "", "\"a b\"", output)))
        .startsWith("run", "-files", "-host", file, "", "\"a b\"")
        .hasSize(7);
  }

  @Test
  void aMistypedOptionOfOursIsNotTheCommand() {
    assertThat(dryRun("--shadw", "hadoop3", "--", "run", output).exitCode()).isEqualTo(2);
    assertThat(dryRun("second-output", "--", "run", output).exitCode()).isEqualTo(2);
  }

  private Run dryRun(String... words) {
    Stream<String> ours =
        Stream.of("compare", "--dry-run", "--json", "--conf=" + directory, "--output", output);
    return Run.of(Stream.concat(ours, Stream.of(words)).toArray());
  }

  private static List<String> shadowOf(Run run) throws IOException {
    assertThat(run.exitCode()).as(run.err()).isZero();
    return new ObjectMapper()
        .readTree(run.out())
        .get("job")
        .valueStream()
        .map(w -> w.asText())
        .toList();
  }
}
