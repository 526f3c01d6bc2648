package dev.crossfade.jobs.policy;

import dev.crossfade.jobs.history.JobRecords;
import dev.crossfade.jobs.history.JobSummary;
import dev.crossfade.jobs.history.RecordFilter;
import dev.crossfade.jobs.history.RecordSum;
import dev.crossfade.jobs.history.RecurringJobs;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.ApplicationFacts;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The recorded jobs that a change of the policy would move. Each is judged by its last run. */
public final class Moves {
  /** One job, with the runtimes that it gets before and after the change. */
  public static final class Move {
    public final JobSummary job;
    public final Decision from;
    public final Decision to;

    private Move(JobSummary job, Decision from, Decision to) {
      this.job = job;
      this.from = from;
      this.to = to;
    }
  }

  /** All that moves from one runtime to another. */
  public static final class Total {
    public final String from;
    public final String to;
    private long jobs;
    private long runs;

    private Total(String from, String to) {
      this.from = from;
      this.to = to;
    }

    public long jobs() {
      return jobs;
    }

    public long runs() {
      return runs;
    }
  }

  private final Predictor before;
  private final Predictor after;
  private final int most;
  private final Map<String, Total> totals = new TreeMap<>();
  private final NavigableSet<Move> busiest =
      new TreeSet<>(
          Comparator.<Move>comparingLong(move -> -move.job.runs())
              .thenComparingLong(move -> move.job.key())
              .thenComparingLong(move -> move.job.workflow()));
  private long jobs;

  /** It keeps the totals, and as many jobs as are to be listed. */
  public Moves(Predictor before, Predictor after, int most) {
    this.before = before;
    this.after = after;
    this.most = most;
  }

  /** A job that another submits is judged after that one, since it follows it. */
  public void read(JobRecords records, Instant since, Consumer<String> warnings)
      throws IOException {
    Set<Long> workflows = ConcurrentHashMap.newKeySet();
    try (RecurringJobs first = new RecurringJobs();
        RecurringJobs submitted = new RecurringJobs()) {
      records.scan(
          RecordFilter.ALL.since(since),
          warnings,
          () -> {
            RecordSum.Part ofFirst = first.newPart();
            RecordSum.Part ofSubmitted = submitted.newPart();
            return (run, line) -> {
              if (run.workflow == run.job) {
                ofFirst.add(run, line);
              } else {
                workflows.add(run.workflow);
                ofSubmitted.add(run, line);
              }
            };
          });
      Map<Long, Move> byWorkflow = new HashMap<>();
      first.forEach(
          job -> {
            Optional<Move> move = judge(job, null);
            if (workflows.contains(job.key())) {
              move.ifPresent(present -> byWorkflow.put(job.key(), present));
            }
          });
      submitted.forEach(job -> judge(job, byWorkflow.get(job.workflow())));
    }
  }

  /** Empty for a job that nodes would refuse, as when it asks for a runtime that is retired. */
  private Optional<Move> judge(JobSummary job, @Nullable Move submitter) {
    ApplicationRecord run = job.lastRun();
    ApplicationFacts facts = Predictor.factsOf(run);
    String parent = run.get(RecordColumn.PARENT);
    jobs++;
    try {
      Move move =
          new Move(
              job,
              before.decide(submitter == null ? facts : facts.parent(parent, submitter.from)),
              after.decide(submitter == null ? facts : facts.parent(parent, submitter.to)));
      add(move);
      return Optional.of(move);
    } catch (CrossfadeException refused) {
      return Optional.empty();
    }
  }

  private void add(Move move) {
    String from = move.from.runtime();
    String to = move.to.runtime();
    if (!from.equals(to)) {
      Total total = totals.computeIfAbsent(from + " " + to, key -> new Total(from, to));
      total.jobs++;
      total.runs += move.job.runs();
      busiest.add(move);
      if (busiest.size() > most) {
        busiest.pollLast();
      }
    }
  }

  /** How many jobs have run, whether they would move or not. */
  public long jobs() {
    return jobs;
  }

  public Collection<Total> totals() {
    return totals.values();
  }

  /** Those with the most runs first. */
  public List<Move> busiest() {
    return new ArrayList<>(busiest);
  }
}
