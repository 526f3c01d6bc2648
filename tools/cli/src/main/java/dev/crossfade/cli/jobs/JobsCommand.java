package dev.crossfade.cli.jobs;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.options.PointInTime;
import dev.crossfade.cli.options.TeamsOption;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cluster.message.Listing;
import dev.crossfade.cluster.message.UsageException;
import dev.crossfade.jobs.history.RecordFilter;
import dev.crossfade.jobs.history.Target;
import dev.crossfade.jobs.history.Teams;
import dev.crossfade.jobs.history.Verdict;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Glob;
import dev.crossfade.selector.record.RecordColumn;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** {@code crossfade jobs}. */
@Command(
    name = "jobs",
    sortOptions = false,
    description =
        "Lists the recurring jobs with their runs, failures and times on each runtime, and says"
            + " which have moved. Those that need attention come first.")
public final class JobsCommand extends PrintingCommand {
  private static final int TABLE_ROWS = 30;
  private static final int NAMED_TEAMS = 20;

  @Option(
      names = "--by",
      paramLabel = "WHAT",
      description = "Gives a row for each job (the default), user, queue, team, day or cause.")
  private Grouping by = Grouping.JOB;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = PointInTime.class,
      defaultValue = "30d",
      description =
          "Takes the applications that finished since then, such as "
              + PointInTime.EXAMPLES
              + ". The default is 30d.")
  private Instant since = Instant.EPOCH;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      converter = PointInTime.class,
      description = "Takes the applications that finished before then.")
  private @Nullable Instant until;

  @Option(
      names = "--user",
      paramLabel = "USER",
      split = ",",
      description = "Takes only these users. * stands for any text.")
  private List<String> users = new ArrayList<>();

  @Option(
      names = "--queue",
      paramLabel = "QUEUE",
      split = ",",
      description = "Takes only these queues. * stands for any text.")
  private List<String> queues = new ArrayList<>();

  @Option(names = "--team", paramLabel = "TEAM", description = "Takes only this team.")
  private List<String> teamNames = new ArrayList<>();

  @Mixin private TeamsOption teamsFile;

  @Option(
      names = "--verdict",
      paramLabel = "VERDICT",
      split = ",",
      converter = VerdictName.class,
      description = "Lists only the jobs that are regressed, held, slower, not-yet-tried or moved.")
  private List<Verdict> verdicts = new ArrayList<>();

  @Option(
      names = "--runtime",
      paramLabel = "RUNTIME",
      description = "The runtime to which jobs move. The default is any with Hadoop 3.")
  private @Nullable String runtime;

  @Option(
      names = "--min-runs",
      paramLabel = "N",
      description = "Gives no verdict on a job with fewer runs. The default is 2.")
  private int minRuns = 2;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Prints the first N rows. The default is 30 for a table, and otherwise all.")
  private @Nullable Integer limit;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  @Option(names = "--csv", description = "Prints CSV.")
  private boolean csv;

  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    Optional<Teams> teams = teamsFile.read();
    checkOptions(teams);
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    Target target = runtime == null ? Target.HADOOP_3 : Target.named(admin.requireRuntime(runtime));
    try (JobsQuery query = new JobsQuery(by, target, teams)) {
      query.requireRuns(minRuns);
      if (!verdicts.isEmpty()) {
        query.listOnly(EnumSet.copyOf(verdicts));
      }
      query.scan(admin.state(), filter(teams));
      int rows = limit != null ? limit : json || csv ? Integer.MAX_VALUE : TABLE_ROWS;
      query.print(printer(target), rows, limit == null && (json || csv));
      query.summary.damaged.forEach(err()::println);
      return query.summary.damaged.isEmpty() ? 0 : 1;
    }
  }

  private void checkOptions(Optional<Teams> teams) {
    UsageException.require(!(json && csv), "Give only one of --json and --csv.");
    UsageException.require(limit == null || limit > 0, "--limit must be at least 1.");
    UsageException.require(
        until == null || until.isAfter(since),
        "--until must be after --since, which is " + since + ".");
    UsageException.require(
        verdicts.isEmpty() || by == Grouping.JOB, "--verdict goes only with --by job.");
    UsageException.require(
        teams.isPresent() || (teamNames.isEmpty() && by != Grouping.TEAM),
        "Name the file of teams with --teams.");
    for (String name : teamNames) {
      UsageException.require(
          name.equals(Teams.NO_TEAM) || teams.get().names().contains(name),
          String.format(
              "The file has no team %s. It has %s.",
              Printable.quote(name), Listing.some(teams.get().names(), NAMED_TEAMS)));
    }
  }

  private RecordFilter filter(Optional<Teams> teams) {
    RecordFilter filter = RecordFilter.ALL.since(since);
    if (until != null) {
      filter = filter.until(until);
    }
    if (!users.isEmpty()) {
      filter =
          filter.where(
              RecordColumn.USER_NAME,
              user -> users.stream().anyMatch(pattern -> Glob.matches(pattern, user)));
    }
    if (!queues.isEmpty()) {
      filter =
          filter.where(
              RecordColumn.QUEUE,
              queue -> queues.stream().anyMatch(pattern -> Glob.matchesQueue(pattern, queue)));
    }
    return teamNames.isEmpty()
        ? filter
        : filter.where((run, line) -> teamNames.contains(teams.get().of(line)));
  }

  private RowPrinter printer(Target target) throws IOException {
    if (json) {
      return new JsonPrinter(by, out());
    }
    return csv ? new CsvPrinter(by, out()) : new TablePrinter(by, target, since, out());
  }

  static final class VerdictName implements ITypeConverter<Verdict> {
    @Override
    public Verdict convert(String text) {
      return Arrays.stream(Verdict.values())
          .filter(verdict -> verdict.toString().equalsIgnoreCase(text.replace('-', ' ')))
          .findFirst()
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      Printable.quote(text)
                          + " is not one of "
                          + Arrays.toString(Verdict.values())));
    }
  }
}
