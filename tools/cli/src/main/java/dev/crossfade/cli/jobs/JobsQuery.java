package dev.crossfade.cli.jobs;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toList;

import dev.crossfade.jobs.history.Causes;
import dev.crossfade.jobs.history.JobRanking;
import dev.crossfade.jobs.history.JobRecords;
import dev.crossfade.jobs.history.JobSummary;
import dev.crossfade.jobs.history.RecordFilter;
import dev.crossfade.jobs.history.RecordSum;
import dev.crossfade.jobs.history.RecurringJobs;
import dev.crossfade.jobs.history.Target;
import dev.crossfade.jobs.history.Teams;
import dev.crossfade.jobs.history.Totals;
import dev.crossfade.jobs.history.Verdict;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.state.HoldStore;
import dev.crossfade.selector.state.StateDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Scans the records once, and turns the sums into rows, with those that need attention first. */
final class JobsQuery implements Closeable {
  final Summary summary = new Summary();

  private final Grouping by;
  private final Target target;
  private final Optional<Teams> teams;
  private final Totals totals;
  private final RecurringJobs jobs = new RecurringJobs();
  private final Causes causes = new Causes();
  private Holds holds = Holds.NONE;
  private long minRuns;
  private Set<Verdict> verdicts = EnumSet.allOf(Verdict.class);

  JobsQuery(Grouping by, Target target, Optional<Teams> teams) {
    this.by = by;
    this.target = target;
    this.teams = teams;
    totals = totalsFor(by, teams);
  }

  private static Totals totalsFor(Grouping by, Optional<Teams> teams) {
    switch (by) {
      case USER:
        return Totals.byUser();
      case QUEUE:
        return Totals.byQueue();
      case TEAM:
        return Totals.byTeam(teams.get());
      case DAY:
        return Totals.byDay();
      default:
        return Totals.overall();
    }
  }

  /** A job with fewer runs gets no verdict, unless it is held. */
  void requireRuns(long runs) {
    minRuns = runs;
  }

  void listOnly(Set<Verdict> wanted) {
    verdicts = wanted;
  }

  void scan(StateDirectory state, RecordFilter filter) throws IOException {
    List<RecordSum> sums = new ArrayList<>(Collections.singleton(totals));
    if (by != Grouping.DAY) {
      sums.add(by == Grouping.CAUSE ? causes : jobs);
    }
    new JobRecords(state).scan(filter, summary.damaged::add, sums.toArray(new RecordSum[0]));
    holds = new HoldStore(state).read();
    summary.applications = totals.all().total().runs();
    summary.applicationsOnTarget = totals.all().on(target).runs();
  }

  /** {@code streams} lets the jobs come in any order, so that none need stay in memory. */
  void print(RowPrinter printer, int limit, boolean streams) throws IOException {
    if (by == Grouping.JOB) {
      printJobs(printer, limit, streams);
    } else {
      List<Row> rows =
          by == Grouping.CAUSE ? causeRows() : by == Grouping.DAY ? dayRows() : groupRows();
      summary.rows = rows.size();
      rows.stream().limit(limit).forEach(printer::add);
    }
    printer.finish(summary);
  }

  private void printJobs(RowPrinter printer, int limit, boolean streams) throws IOException {
    JobRanking ranking = new JobRanking(target, limit);
    BiConsumer<JobSummary, Verdict> print = (job, verdict) -> printer.add(rowOf(job, verdict));
    BiConsumer<JobSummary, Verdict> list = streams ? print : ranking::add;
    judgeJobs(
        (job, verdict) -> {
          if (verdicts.contains(verdict)) {
            summary.rows++;
            list.accept(job, verdict);
          }
        });
    ranking.inOrder().forEach(entry -> print.accept(entry.job, entry.verdict));
  }

  private void judgeJobs(BiConsumer<JobSummary, Verdict> action) throws IOException {
    jobs.forEach(
        job -> {
          if (job.runs() < minRuns && !job.holdIn(holds).isPresent()) {
            summary.applicationsOfRareJobs += job.runs();
            return;
          }
          Verdict verdict = Verdict.of(job, target, holds);
          summary.verdicts.merge(verdict, 1L, Long::sum);
          action.accept(job, verdict);
        });
  }

  private Row rowOf(JobSummary job, Verdict verdict) {
    return new Row(
        Arrays.asList(
            verdict.toString(),
            job.user(),
            job.name(),
            job.lastRun().application(),
            job.queue(),
            teamOf(job),
            RecurringJob.format(job.key())),
        job.counts());
  }

  private String teamOf(JobSummary job) {
    return teams.map(known -> known.of(job.user(), job.queue())).orElse("");
  }

  private List<Row> groupRows() throws IOException {
    Map<String, Map<Verdict, Long>> counts = new HashMap<>();
    judgeJobs(
        (job, verdict) ->
            counts
                .computeIfAbsent(groupOf(job), group -> new EnumMap<>(Verdict.class))
                .merge(verdict, 1L, Long::sum));
    List<Row> rows = new ArrayList<>();
    totals
        .groups()
        .forEach(
            (group, runs) -> {
              Map<Verdict, Long> own = counts.getOrDefault(group, Collections.emptyMap());
              List<Object> values = new ArrayList<>(Collections.singleton(group));
              for (Verdict verdict : Verdict.values()) {
                values.add(own.getOrDefault(verdict, 0L));
              }
              rows.add(new Row(values, runs));
            });
    // By each verdict's count in turn. Each sort keeps the order of the one before.
    for (int i = Verdict.values().length; i > 0; i--) {
      int field = i;
      rows.sort(comparingLong(row -> -(Long) row.values.get(field)));
    }
    return rows;
  }

  private String groupOf(JobSummary job) {
    if (by == Grouping.TEAM) {
      return teamOf(job);
    }
    return by == Grouping.USER ? job.user() : job.queue();
  }

  /** The newest first. */
  private List<Row> dayRows() {
    List<Row> rows = new ArrayList<>();
    totals.groups().forEach((day, runs) -> rows.add(new Row(Collections.singletonList(day), runs)));
    Collections.reverse(rows);
    return rows;
  }

  private List<Row> causeRows() {
    return causes.ranked(target).stream()
        .map(
            cause ->
                new Row(
                    Arrays.asList(cause.className, cause.message, cause.lastApplication()),
                    cause.counts))
        .collect(toList());
  }

  @Override
  public void close() throws IOException {
    jobs.close();
  }
}
