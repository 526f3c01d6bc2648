package dev.crossfade.cli.status;

import static dev.crossfade.jobs.history.SampleRecords.LINKAGE;
import static dev.crossfade.jobs.history.SampleRecords.fail;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cli.Run;
import dev.crossfade.cli.print.Json;
import dev.crossfade.jobs.history.SampleRecords;
import dev.crossfade.jobs.status.SampleCluster;
import dev.crossfade.selector.record.FailureCause;
import dev.crossfade.selector.record.RecordColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusCommandTest {
  private static final String MARKUP = "<img src=x>\"\\%s";

  private static SampleCluster cluster;
  private static List<String> options;

  @TempDir Path directory;

  @BeforeAll
  static void start(@TempDir Path state, @TempDir Path conf) throws IOException {
    cluster = new SampleCluster("3.3.6", state);
    cluster.addNode();
    cluster.addNode();
    cluster.replies.beans(cluster.addNode()).removeAll();
    cluster.publish("default hadoop2\nuse hadoop3 when percent=25");
    options = cluster.options(conf);
    SampleRecords records = cluster.records;
    Instant now = Instant.now();
    records.add("ann", "report", "hadoop2", now.minus(Duration.ofDays(30)));
    records.add("ann", "report", "hadoop2", now).set(RecordColumn.MB_SECONDS, 7 * 7_372_800);
    records.add("ann", "report", "", now).set(RecordColumn.HADOOP, "");
    fail(records.add("ann", "report", "hadoop3", now), LINKAGE);
    fail(records.add("bob", "load", "hadoop3", now), new FailureCause("", MARKUP))
        .set(RecordColumn.QUEUE, MARKUP);
    records.add("bob", "load", "hadoop3", now).set(RecordColumn.QUEUE, MARKUP);
    for (int queue = 0; queue < 60; queue++) {
      records
          .add("cy", "old", "hadoop2", now.minus(Duration.ofDays(20)))
          .set(RecordColumn.QUEUE, "q" + queue);
    }
    records.write();
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
  }

  private static Run status(Object... arguments) {
    return Run.of(
        Stream.of(Stream.of("status"), options.stream(), Stream.of(arguments))
            .flatMap(words -> words)
            .toArray());
  }

  @Test
  void theTextSumsThePeriodAndGroupsTheNodes() throws IOException {
    Path teams = Files.writeString(directory.resolve("teams.yaml"), "- {team: bi, users: [ann]}");

    Run run = status("--teams", teams);

    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.out().replaceAll(" +", " "))
        .startsWith("Phase: switch.")
        .contains(
            "Policy: revision 1, default hadoop2, 25% on hadoop3, 1 rule, 0 held jobs.",
            "What blocks the next phase, commit:\n - NodeManagers without the plugin: 1 (",
            ": 75.0% of 4 runs, 30.0% of their memory and 75.0% of their CPU.",
            "which are in no share: 1.",
            "\nbi 2 50.0% 12.5% 1 100% 0%\n(no team) 2 100% 100% 0 50.0% -\n",
            " 1 0 java.lang.NoSuchMethodError: com.google",
            " 3 3.3.6 1.0.0 hadoop2=2.7.3 hadoop3=3.3.6 1 running localhost:",
            " 1 3.3.6 no plugin - - running localhost:");
  }

  @Test
  void usersTextStaysTextInThePageTheMetricsAndTheJson() throws IOException {
    Path page = directory.resolve("status.html");
    Path metrics = Files.writeString(directory.resolve("crossfade.prom"), "stale");

    Run run = status("--html", page, "--prometheus", metrics, "--json", "--name", MARKUP);

    assertThat(directory.toFile().list()).containsOnly("status.html", "crossfade.prom");
    assertThat(page)
        .content()
        .contains("<th scope=row>&lt;img src=x&gt;&quot;\\%s<td class=bar>", "<dd>75.0%</dd>")
        .doesNotContain("<img", "<script", "url(", "href", "//");
    String label = "\"<img src=x>\\\"\\\\%s\"";
    assertThat(Files.readAllLines(metrics))
        .contains(
            "crossfade_moved_ratio{cluster=" + label + ",of=\"memory\"} 0.3",
            "crossfade_team_runs{cluster=" + label + ",team=" + label + ",hadoop=\"3\"} 2");
    JsonNode json = Json.mapper().readTree(run.out());
    assertThat(json.at("/progress/groups/1/name").asText()).isEqualTo(MARKUP);
    assertThat(json.at("/progress/days")).as("the page's 90 days").hasSize(3);
    assertThat(json.at("/blockers/0/id").asText()).isEqualTo("no-plugin");
    assertThat(json.at("/nodes/0/addresses")).hasSize(3);
  }

  @Test
  void theMetricsSumSmallQueuesAndHaveNoSampleForWhatIsUnknown() {
    Run run =
        status("--prometheus=-", "--since=25d", "-Dyarn.resourcemanager.ha.rm-ids=", "--name=c");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("crossfade: YARN could not be read: the settings name no");
    assertThat(run.out().lines())
        .contains(
            "crossfade_readable{cluster=\"c\",part=\"yarn\"} 0",
            "crossfade_phase{cluster=\"c\",phase=\"unknown\"} 1",
            "crossfade_team_runs{cluster=\"c\",team=\"(others)\",hadoop=\"2\"} 12")
        .noneMatch(line -> line.matches("crossfade_(recorders|nodes|held_jobs).*"))
        .filteredOn(line -> line.startsWith("crossfade_team_runs"))
        .hasSize(2 * 51);
  }

  @Test
  void badOptionsAreRefused() {
    assertThat(status("--html", directory).err()).contains("is not a regular file");
    assertThat(status("--html", directory.resolve("a/b")).err()).contains("not in a directory");
    assertThat(status("--since=2999-01-01").err()).contains("--since must be in the past");
    assertThat(status("-Dfs.defaultFS=hdfs://a b").err()).startsWith("crossfade: cannot use the");
    assertThat(status("--json", "--prometheus=-").exitCode()).isEqualTo(2);
  }

  @Test
  void aShareIsNeverRoundedToNoneOrAll() {
    assertThat(Stream.of(0.0, 0.0004, 0.1234, 0.9996, 1.0).map(Wording::percent))
        .containsExactly("0%", "<0.1%", "12.3%", ">99.9%", "100%");
  }
}
