package dev.crossfade.jobs.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.FailureCause;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.Result;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobRecordsTest {
  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
  private static final int DAY = 86_400;

  private final List<String> damaged = new ArrayList<>();
  @TempDir private Path directory;
  private SampleRecords sample;
  private JobRecords records;

  @BeforeEach
  void open() {
    sample = new SampleRecords(directory);
    records = new JobRecords(sample.state);
  }

  @Test
  void jobsThatDoNotFitInMemoryAreSummedExactly() throws IOException {
    Random random = new Random(1);
    List<ApplicationRecord> all = new ArrayList<>();
    for (int i = 0; i < 3_000; i++) {
      // All keys begin alike, so one partition fills several chunks, and spills again.
      long key = random.nextInt(1 + random.nextInt(400)) * 0x9e37_79b9_7f4a_7c15L >>> 8;
      ApplicationRecord.Builder run =
          sample
              .add(
                  "u",
                  "é\u0001 " + i,
                  "hadoop" + (2 + i % 2),
                  START.plusSeconds(i * 97L % 2_999 * 60 + i / 2_999))
              .set(RecordColumn.JOB, Long.toHexString(key))
              .set(RecordColumn.DURATION_MS, 1_000 + random.nextInt(1_000_000));
      all.add((i % 7 == 0 ? SampleRecords.fail(run, SampleRecords.LINKAGE) : run).build());
    }
    sample.write();
    Map<Long, List<ApplicationRecord>> expected =
        all.stream().collect(groupingBy(ApplicationRecord::job));

    try (RecurringJobs jobs = new RecurringJobs(0, 2)) {
      records.scan(RecordFilter.ALL, damaged::add, jobs);
      jobs.forEach(job -> assertSums(job, expected.remove(job.key())));
    }

    assertThat(expected).isEmpty();
    assertThat(damaged).isEmpty();
  }

  private static void assertSums(JobSummary job, List<ApplicationRecord> runs) {
    long[] times =
        runs.stream()
            .filter(run -> run.result() == Result.SUCCEEDED)
            .mapToLong(run -> Long.parseLong(run.get(RecordColumn.DURATION_MS)))
            .sorted()
            .toArray();
    assertThat(job.total().unlinked()).isEqualTo(runs.size() - times.length);
    assertThat(job.counts().on(Target.HADOOP_3).runs())
        .isEqualTo(runs.stream().filter(run -> run.runtime().equals("hadoop3")).count());
    assertThat(job.total().vcoreSeconds()).isEqualTo(3_600L * runs.size());
    assertThat(job.lastRun())
        .hasToString(
            runs.stream().max(comparingLong(ApplicationRecord::finished)).get().toString());
    if (times.length > 0) {
      double median = (times[(times.length - 1) / 2] + times[times.length / 2]) / 2.0;
      assertThat(job.total().durations().median()).isCloseTo(median, withinPercentage(2));
    }
  }

  @Test
  void oneScanFillsSeveralSumsFromTheRecordsThatTheFilterTakes() throws IOException {
    for (int i = 0; i < 8; i++) {
      Instant finished = START.plusSeconds(i * DAY / 2);
      sample.add("bob", "load", "hadoop2", finished);
      SampleRecords.fail(
          sample.add("ann", "report " + i, "hadoop3", finished),
          i == 2 ? SampleRecords.LINKAGE : new FailureCause("a.B", "block " + i));
    }
    sample.write();
    Totals days = Totals.byDay();
    Causes causes = new Causes();

    records.scan(
        RecordFilter.ALL
            .since(START.plusSeconds(DAY / 2))
            .until(START.plusSeconds(2 * DAY))
            .where(RecordColumn.USER_NAME, "ann"::equals),
        damaged::add,
        days,
        causes);

    assertThat(days.groups()).containsOnlyKeys("2026-03-01", "2026-03-02");
    assertThat(days.all().on(Target.HADOOP_3).failed()).isEqualTo(3);
    assertThat(days.all().off(Target.HADOOP_3).runs()).isZero();
    assertThat(causes.ranked(Target.HADOOP_3))
        .map(
            cause ->
                cause.message + " " + cause.counts.total().runs() + " " + cause.lastApplication())
        .containsExactly(
            "block # 2 application_1700000000000_0008",
            SampleRecords.LINKAGE.message() + " 1 application_1700000000000_0006");
  }

  @Test
  void eachDamagedFileIsNamedAndTheOthersAreRead() throws IOException {
    for (int day = 0; day < 5; day++) {
      sample.add("ann", "report", "hadoop2", START.plusSeconds(day * DAY));
    }
    sample.write();
    byte[] whole = Files.readAllBytes(fileOf(1));
    String text;
    try (GZIPInputStream in = new GZIPInputStream(Files.newInputStream(fileOf(1)))) {
      text = new String(in.readAllBytes(), UTF_8);
    }
    Files.write(fileOf(2), Arrays.copyOf(whole, whole.length / 2));
    Files.writeString(fileOf(3), text);
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(fileOf(4)))) {
      out.write(text.replace("\t60000\t", "\t6e4\t").getBytes(UTF_8));
    }
    Totals totals = Totals.overall();

    records.scan(RecordFilter.ALL, damaged::add, totals);

    assertThat(totals.all().total().runs()).isEqualTo(2);
    assertThat(damaged).hasSize(3);
    for (int day = 2; day <= 4; day++) {
      assertThat(damaged.get(day - 2)).contains(fileOf(day) + " is damaged: ");
    }
    assertThat(records.find(ApplicationId.newInstance(1_700_000_000_000L, 1), damaged::add))
        .hasValueSatisfying(run -> assertThat(run.finished()).isEqualTo(START.toEpochMilli()));
    assertThat(records.find(ApplicationId.newInstance(1_700_000_000_000L, 9), damaged::add))
        .isEmpty();
  }

  /** Without Hadoop's checksum, which would find any damage first. */
  private Path fileOf(int day) throws IOException {
    Path file = directory.resolve("records/v1/day=2026-03-0" + day + "/1.tsv.gz");
    Files.deleteIfExists(file.resolveSibling(".1.tsv.gz.crc"));
    return file;
  }
}
