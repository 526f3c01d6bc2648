package dev.crossfade.it.status;

import dev.crossfade.jobs.history.SampleRecords;
import dev.crossfade.jobs.status.SampleCluster;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.FailureCause;
import dev.crossfade.selector.record.RecordColumn;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** Six weeks of a switch, made up from a seed. The manual's picture shows it. */
final class GeneratedSwitch {
  private static final List<String> TEAMS = List.of("billing", "search", "ads", "data-science");
  private static final List<Integer> PERCENT_BY_WEEK = List.of(1, 5, 10, 25, 50, 75);
  private static final int JOBS = 1_000;
  private static final List<FailureCause> USUAL =
      List.of(
          SampleRecords.OTHER,
          SampleRecords.OTHER,
          new FailureCause("java.lang.OutOfMemoryError", "Java heap space"));

  private GeneratedSwitch() {}

  static String teamsFile() {
    return TEAMS.stream()
        .map("- {team: %1$s, users: [%1$s]}\n"::formatted)
        .collect(Collectors.joining());
  }

  /** Each job runs daily. One in 50 breaks on Hadoop 3, and is then held. */
  static void addTo(SampleCluster cluster) throws IOException {
    cluster.publish(
        "default hadoop2\nuse hadoop2 when user=billing name=close*\nuse hadoop3 when percent=75");
    Random random = new Random(1);
    int days = 7 * PERCENT_BY_WEEK.size();
    Instant now = Instant.now();
    for (int job = 0; job < JOBS; job++) {
      String team = TEAMS.get(random.nextInt(TEAMS.size()));
      boolean isClose = team.equals("billing") && random.nextBoolean();
      String name = (isClose ? "close-" : "job-") + lettersOf(job);
      int bucket = isClose ? 100 : random.nextInt(100);
      long size = (long) (1e6 * Math.exp(random.nextGaussian()) * (isClose ? 3 : 1));
      boolean isHeld = false;
      for (int day = 0; day < days; day++) {
        boolean isMoved = bucket < PERCENT_BY_WEEK.get(day / 7) && !isHeld;
        ApplicationRecord.Builder run =
            cluster
                .records
                .add(
                    team,
                    name,
                    isMoved ? "hadoop3" : "hadoop2",
                    now.minus(Duration.ofDays(days - 1 - day)))
                .set(RecordColumn.BASIS, isHeld ? Basis.HOLD : Basis.POLICY)
                .set(RecordColumn.MB_SECONDS, size)
                .set(RecordColumn.VCORE_SECONDS, size / 2048 + 300);
        if (isMoved && job % 50 == 0) {
          SampleRecords.fail(run, SampleRecords.LINKAGE);
          cluster.hold(team, name);
          isHeld = true;
        } else if (random.nextInt(100) < 2) {
          SampleRecords.fail(run, USUAL.get(random.nextInt(USUAL.size())));
        }
      }
    }
    cluster.records.write();
  }

  /** Names that differ only in digits are one recurring job. */
  private static String lettersOf(int number) {
    return String.valueOf(number)
        .chars()
        .mapToObj(digit -> Character.toString(digit - '0' + 'g'))
        .collect(Collectors.joining());
  }
}
