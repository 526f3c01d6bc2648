package dev.crossfade.cli.policy;

import static java.util.Arrays.asList;

import dev.crossfade.cli.print.Table;
import dev.crossfade.jobs.history.JobRecords;
import dev.crossfade.jobs.policy.HoldAdmin;
import dev.crossfade.jobs.policy.Moves;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.Optional;
import picocli.CommandLine;

/** Prints the recorded jobs that a change of the policy would move. */
final class MovesReport {
  private static final int MOST_JOBS = 20;

  private final PrintWriter out;
  private final PrintWriter err;

  MovesReport(CommandLine command) {
    out = command.getOut();
    err = command.getErr();
  }

  /** The rest of a dry run works without the records, and on a host without the runtimes. */
  void print(PolicyAdmin admin, PublishedPolicy base, Optional<Policy> next, Instant since)
      throws IOException {
    try {
      Holds holds = new HoldAdmin(admin).readOrNone(err::println);
      Moves moves =
          new Moves(
              admin.predictor(admin.inForce(base), holds),
              admin.predictor(next.orElseGet(admin::local), holds),
              MOST_JOBS);
      moves.read(new JobRecords(admin.state()), since, err::println);
      print(moves, Times.format(since));
    } catch (CrossfadeException e) {
      err.println("crossfade: cannot tell which jobs would move: " + e.getMessage());
    }
  }

  private void print(Moves moves, String since) {
    if (moves.jobs() == 0) {
      out.println("No job is on record since " + since + ".");
      return;
    }
    long moving = moves.totals().stream().mapToLong(Moves.Total::jobs).sum();
    out.println(moving + " of the " + moves.jobs() + " jobs since " + since + " would move.");
    if (moving == 0) {
      return;
    }
    new Table(asList("FROM", "TO", "JOBS", "RUNS"))
        .print(
            moves.totals(),
            it -> asList(it.from, it.to, Long.toString(it.jobs()), Long.toString(it.runs())),
            out);
    out.println(moving > MOST_JOBS ? "\nThe " + MOST_JOBS + " with the most runs are:" : "");
    new Table(asList("FROM", "TO", "RUNS", "USER", "QUEUE", "NAME"))
        .print(
            moves.busiest(),
            it ->
                asList(
                    it.from.runtime(),
                    it.to.runtime(),
                    Long.toString(it.job.runs()),
                    it.job.user(),
                    it.job.queue(),
                    it.job.name()),
            out);
  }
}
