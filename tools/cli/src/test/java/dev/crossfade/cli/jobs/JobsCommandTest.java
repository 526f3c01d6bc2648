package dev.crossfade.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cli.Run;
import dev.crossfade.cli.print.Json;
import dev.crossfade.jobs.history.SampleRecords;
import dev.crossfade.selector.policy.Hold;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.state.HoldStore;
import dev.crossfade.selector.state.RecordStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobsCommandTest {
  private static final Instant START = Instant.parse("2026-03-02T00:00:00Z");

  @TempDir private static Path directory;

  @BeforeAll
  static void record() throws IOException {
    SampleRecords records = new SampleRecords(directory);
    for (int i = 0; i < 24; i++) {
      Instant time = START.plusSeconds(3_600 * i);
      boolean moved = i >= 20;
      String runtime = moved ? "hadoop3" : "hadoop2";
      records.add("ann", "=load " + i, runtime, time);
      records.add("bob", "export " + i, "hadoop2", time).set(RecordColumn.QUEUE, "root.etl");
      records
          .add("bob", "index", runtime, time)
          .set(RecordColumn.DURATION_MS, moved ? 90_000 : 60_000);
      var regressed = records.add("svc_a", "join", runtime, time);
      var unlucky = records.add("svc_a", "unlucky", runtime, time);
      var alwaysBad = records.add("svc_b", "always bad", runtime, time);
      SampleRecords.fail(alwaysBad, SampleRecords.OTHER);
      if (i > 20) {
        SampleRecords.fail(regressed, SampleRecords.OTHER);
      }
      if (i == 22) {
        SampleRecords.fail(unlucky, SampleRecords.OTHER);
      }
    }
    records.add("ann", "select once", "hadoop3", START);
    SampleRecords.fail(records.add("ann", "monthly", "hadoop3", START), SampleRecords.LINKAGE);
    records.write();
    long key = RecurringJob.keyOf("ann", "monthly");
    Hold hold = new Hold(key, key, "ann", "monthly", "hadoop2", Hold.Cause.LINKAGE, "", 0, "");
    new HoldStore(records.state).update(HoldStore.Reading.NONE, holds -> holds.with(hold));
  }

  @Test
  void whatNeedsAttentionComesFirst() {
    assertThat(jobs("--limit=4").out())
        .isEqualTo(
            """
            VERDICT        USER   NAME      RUNTIME  RUNS  FAILED  MEDIAN  LAST APPLICATION
            regressed      svc_a  join      hadoop2    20    0.0%    60 s  application_1700000000000_0142
                                            hadoop3     4   75.0%    60 s
            held           ann    monthly   hadoop3     1  100.0%       -  application_1700000000000_0146
            slower         bob    index     hadoop2    20    0.0%    60 s  application_1700000000000_0141
                                            hadoop3     4    0.0%    89 s
            not yet tried  bob    export #  hadoop2    24    0.0%    60 s  application_1700000000000_0140
            ... and 3 more. Show them with --limit.

            Applications since 2026-03-01T00:00:00Z: 146, of which 22 ran on Hadoop 3.
            Jobs: 1 regressed, 1 held, 1 slower, 1 not yet tried, 3 moved.
            Applications whose job ran too seldom for a verdict: 1. See --min-runs.
            """);
  }

  @Test
  void csvHasALineForEachJobAndRuntime() {
    assertThat(jobs("--csv", "--user=a*", "--verdict=moved").out().lines())
        .hasSize(3)
        .last()
        .asString()
        .startsWith("moved,ann,'=load #,")
        .endsWith(",hadoop3,4,4,0,0,0.0,60,29491200,14400");
    assertThat(jobs("--csv", "--by=cause").out().lines().skip(1).findFirst().get())
        .startsWith("java.io.IOException,no input for hour #,");
  }

  @Test
  void aJobBelongsToItsUsersTeamOrElseToItsQueues() throws IOException {
    String teams =
        teams(
            """
            - team: Platform
              users: svc_*
              queues: etl
            - team: Billing
              users: ann, svc_b
            """);

    JsonNode rows = Json.mapper().readTree(jobs("--json", "--by=team", teams).out()).path("rows");

    assertThat(rows)
        .map(row -> row.path("team").asText() + " " + row.at("/runtimes/hadoop2/runs"))
        .containsExactly("Platform 64", "Billing 40", "(no team) 20");
    assertThat(rows.path(0).path("notYetTried").asInt()).isEqualTo(1);
    assertThat(jobs(teams, "--team=Platform", "--queue=etl").out())
        .contains(": 24, of which 0 ran");
    assertThat(jobs(teams, "--team=platform").err()).contains("It has Platform, Billing.");
    assertThat(jobs(teams("- {team: a, users: ann}\n- {team: b, users: ann}")).err())
        .contains("line 2: the user 'ann' is already in a");
  }

  @Test
  void aDamagedFileIsNamed() throws IOException {
    Instant earlier = Instant.parse("2026-02-01T00:00:00Z");
    new RecordStore(new SampleRecords(directory).state)
        .add(RecordStore.dayOf(earlier.toEpochMilli()), 7, new byte[20]);

    Run run = jobsSince(earlier, "--by=day");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("day=2026-02-01/7.tsv.gz is damaged");
    assertThat(run.out()).contains("2026-03-02  hadoop2   124");
  }

  private static String teams(String text) throws IOException {
    return "--teams=" + Files.writeString(Files.createTempFile(directory, "", ".yaml"), text);
  }

  private static Run jobs(String... options) {
    return jobsSince(START.minusSeconds(86_400), options);
  }

  private static Run jobsSince(Instant since, String... options) {
    List<String> words = new ArrayList<>(List.of("jobs", "--since=" + since));
    words.add("-Dcrossfade.state-dir=" + directory.toUri());
    words.add("-Dcrossfade.runtimes=hadoop2,hadoop3");
    words.addAll(List.of(options));
    return Run.of(words.toArray());
  }
}
