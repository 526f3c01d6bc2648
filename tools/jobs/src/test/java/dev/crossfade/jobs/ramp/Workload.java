package dev.crossfade.jobs.ramp;

import dev.crossfade.jobs.history.Run;
import dev.crossfade.jobs.history.SampleRecords;
import dev.crossfade.selector.policy.ApplicationFacts;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.FailureCause;
import dev.crossfade.selector.record.RecordLine;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The jobs of a simulated cluster. A seed gives the same jobs and the same luck to each strategy.
 */
final class Workload {
  static final int DAY = 24;
  static final int WEEK = 7 * DAY;

  /** The shares of a day's runs. */
  private static final double HOURLY = 0.36;

  private static final double DAILY = 0.35;
  private static final double WEEKLY = 0.04;
  private static final double ONE_OFF = 0.25;

  /** One job, and its runs that a ramp may still need. */
  static final class Job {
    final boolean recurs;
    final ApplicationFacts facts;
    final ApplicationRecord.Builder record;
    final byte[] line;
    final long key;
    final double millis;

    /** How each of its runs on Hadoop 3 fails, or null. */
    final FailureCause breaksWith;

    final Deque<Run> runs = new ArrayDeque<>(1);

    private Job(boolean recurs, double brokenShare, SplittableRandom random) {
      this.recurs = recurs;
      String user = "user" + random.nextInt(200);
      StringBuilder name = new StringBuilder();
      random.ints(12, 'a', 'z' + 1).forEach(name::appendCodePoint);
      facts = new ApplicationFacts(user).name(name.toString());
      record = SampleRecords.run(1, user, name.toString(), "hadoop2", Instant.EPOCH);
      line = RecordLine.of(record.build()).toBytes();
      key = record.build().job();
      millis = 300_000 * Math.exp(random.nextGaussian());
      FailureCause cause = random.nextBoolean() ? SampleRecords.LINKAGE : SampleRecords.OTHER;
      breaksWith = random.nextDouble() < brokenShare ? cause : null;
    }
  }

  final SplittableRandom random;
  final List<Job> recurring = new ArrayList<>();

  private final int runsADay;
  private final double brokenShare;
  private final List<List<Job>> byHourOfWeek = new ArrayList<>();

  Workload(long seed, int runsADay, double brokenShare) {
    random = new SplittableRandom(seed);
    this.runsADay = runsADay;
    this.brokenShare = brokenShare;
    for (int hour = 0; hour < WEEK; hour++) {
      byHourOfWeek.add(new ArrayList<>());
    }
    schedule(1, HOURLY);
    schedule(DAY, DAILY);
    schedule(WEEK, WEEKLY);
  }

  private void schedule(int period, double share) {
    for (long i = Math.round(runsADay * share * period / DAY); i > 0; i--) {
      Job job = new Job(true, brokenShare, random);
      recurring.add(job);
      for (int hour = random.nextInt(period); hour < WEEK; hour += period) {
        byHourOfWeek.get(hour).add(job);
      }
    }
  }

  List<Job> dueIn(int hour) {
    List<Job> due = new ArrayList<>(byHourOfWeek.get(hour % WEEK));
    for (int i = (int) (runsADay * ONE_OFF / DAY + random.nextDouble()); i > 0; i--) {
      due.add(new Job(false, brokenShare, random));
    }
    return due;
  }

  /** A time varies by 25% from run to run, by 20% with the hour, and is 15% less at weekends. */
  long millisOf(Job job, int hour) {
    double load =
        (1 + 0.2 * Math.sin(2 * Math.PI * hour / DAY)) * (hour % WEEK >= 5 * DAY ? 0.85 : 1);
    return (long) (job.millis * load * Math.exp(0.25 * random.nextGaussian()));
  }
}
