package dev.crossfade.it.speed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Sample;
import dev.crossfade.it.support.Turns;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.record.RecordLine;
import dev.crossfade.selector.record.RecordWriter;
import dev.crossfade.selector.state.RecordStore;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times {@code crossfade jobs} on 10,000,000 records, in a heap of 256 MiB. */
class JobsBenchmark {
  private static final int RECORDS = 10_000_000;
  private static final int ROUNDS = 3;
  private static final long HOUR = Duration.ofHours(1).toMillis();

  private final Figures figures = new Figures("jobs");
  private final long now = System.currentTimeMillis();

  @TempDir private Path directory;

  @Test
  void run() throws Exception {
    for (int days : List.of(180, 10)) {
      Path state = Files.createDirectory(directory.resolve(days + "-days"));
      Configuration conf = new Configuration();
      conf.set(Names.STATE_DIR, state.toUri().toString());
      RecordStore store = new RecordStore(new StateDirectory(conf));
      // The first creates the directories.
      writeHour(store, 0, 24 * days);
      IntStream.range(1, 24 * days).parallel().forEach(hour -> writeHour(store, hour, 24 * days));
      for (String by : List.of("job", "cause")) {
        time(state, by);
      }
    }
  }

  private void time(Path state, String by) throws Exception {
    ProcessBuilder command =
        Cli.command(
            "jobs",
            "--since=181d",
            "--by=" + by,
            "-D" + Names.STATE_DIR + "=" + state.toUri(),
            "-D" + Names.RUNTIMES + "=hadoop2,hadoop3");
    command.environment().put("CROSSFADE_OPTS", "-Xmx256m");
    Sample wall = new Sample();
    Sample cpu = new Sample();
    for (int round = 0; round < ROUNDS; round++) {
      double before = cpuMillisOfChildren();
      wall.add(
          Turns.millisOf(() -> assertThat(Cli.run(command).succeed()).contains(": 10,000,000, ")));
      cpu.add(cpuMillisOfChildren() - before);
    }
    figures.add("%s, --by %s: ms %s, ms of CPU %s".formatted(state.getFileName(), by, wall, cpu));
  }

  /** The fields cutime and cstime, in hundredths of a second. */
  private static double cpuMillisOfChildren() throws IOException {
    String[] fields = Files.readString(Path.of("/proc/self/stat")).split(" ");
    return 10.0 * (Long.parseLong(fields[15]) + Long.parseLong(fields[16]));
  }

  /** Of ten records, three are of hourly jobs, four of daily ones, and three never recur. */
  private void writeHour(RecordStore store, int hour, int hours) {
    SplittableRandom random = new SplittableRandom(hour);
    long first = (long) RECORDS * hour / hours;
    int count = (int) ((long) RECORDS * (hour + 1) / hours - first);
    long start = (now / HOUR - hours + hour) * HOUR;
    try {
      RecordWriter writer = new RecordWriter();
      for (int i = 0; i < count; i++) {
        long job = i % 10 < 3 ? i : i % 10 < 7 ? (1L + hour % 24) << 20 | i : -1 - first - i;
        String line = lineOf(first + i, job, start + HOUR * i / count, 2 * hour > hours, random);
        writer.write(RecordLine.of(line.getBytes(UTF_8)).record());
      }
      store.add(RecordStore.dayOf(start), hour, writer.finish());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As text, since the builder's checks would take minutes. */
  private static String lineOf(
      long number, long job, long finished, boolean late, SplittableRandom random) {
    SplittableRandom ofJob = new SplittableRandom(job);
    long key = ofJob.nextLong();
    int user = ofJob.nextInt(2_000);
    boolean moved = ofJob.nextBoolean() && late;
    boolean failed = random.nextInt(100) < 3;
    long millis = (long) (300_000 * Math.exp(ofJob.nextGaussian() + random.nextGaussian() / 4));
    return String.join(
        "\t",
        "application_1700000000000_" + number,
        "user" + user,
        "root.team" + user % 50,
        "INSERT OVERWRITE TABLE "
            + Long.toString(key >>> 1, 36)
            + " "
            + RecordStore.dayOf(finished),
        "MAPREDUCE\t\t2",
        moved
            ? "hadoop3\t3.3.6\tpolicy\tof the rule: use hadoop3 when percent=50"
            : "hadoop2\t2.7.3\tpolicy\tit is the default",
        "7",
        failed
            ? "FAILED\tjava.io.IOException\tCould not obtain block: blk_" + random.nextInt(1 << 30)
            : "SUCCEEDED\t\t",
        Long.toString(finished),
        Long.toString(millis),
        Long.toString(millis * 41),
        Long.toString(millis / 50),
        RecurringJob.format(key),
        "\t");
  }
}
