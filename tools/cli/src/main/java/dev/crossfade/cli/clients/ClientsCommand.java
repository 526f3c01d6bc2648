package dev.crossfade.cli.clients;

import static dev.crossfade.cluster.message.UsageException.require;

import dev.crossfade.cli.options.PointInTime;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.jobs.clients.ClientUsage;
import dev.crossfade.jobs.clients.Column;
import dev.crossfade.jobs.clients.Verdict;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crossfade clients}. */
@Command(
    name = "clients",
    sortOptions = false,
    description = {
      "Lists the users and hosts that still call HDFS with Hadoop 2, from the NameNodes' audit"
          + " logs.",
      "It exits with 0 if every call came from Hadoop 3, and otherwise with 1."
    })
public final class ClientsCommand extends PrintingCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "LOG",
      description =
          "A plain or gzipped audit log, or - for standard input. In a directory, every file with"
              + " 'audit' in its name is read, at any depth.")
  private List<String> logs = new ArrayList<>();

  @Option(
      names = "--by",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      paramLabel = "COLUMN",
      description =
          "Prints a row for each combination of these, of version, user and host. Without"
              + " version, a row has the most pressing verdict of its calls. The default is user"
              + " for the table, and all three for --json and --csv.")
  private List<Column> columns = new ArrayList<>();

  @Option(
      names = "--user",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      paramLabel = "NAME",
      description = "Counts only these users' calls.")
  private Set<String> users = new LinkedHashSet<>();

  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = PointInTime.class,
      description =
          "Skips the calls before this time, such as "
              + PointInTime.EXAMPLES
              + ". The logs are taken to be in this host's time zone.")
  private @Nullable Instant since;

  @Option(
      names = "--limit",
      paramLabel = "ROWS",
      description =
          "Ends the table after this many rows, or never with 0. The default is ${DEFAULT-VALUE}.")
  private int limit = 50;

  @Option(
      names = "--allow-unknown",
      description = "Does not exit with 1 for calls whose version is unknown.")
  private boolean allowUnknown;

  @Option(names = "--json", description = "Prints the result as JSON.")
  private boolean json;

  @Option(names = "--csv", description = "Prints the rows as CSV.")
  private boolean csv;

  @Override
  public Integer call() throws IOException, InterruptedException {
    require(!(json && csv), "Give --json or --csv, not both");
    require(limit >= 0, "--limit must not be negative");

    Set<Column> by = grouping();
    ClientUsage usage =
        ClientUsage.of(
            logs,
            by,
            users,
            Optional.ofNullable(since)
                .map(time -> LocalDateTime.ofInstant(time, ZoneId.systemDefault())));
    ClientsReport report = new ClientsReport(usage, by);

    if (json) {
      Json.print(usage, out());
    } else if (csv) {
      report.printCsv(out());
    } else {
      report.printTable(limit == 0 ? Integer.MAX_VALUE : limit, out());
    }
    out().flush();
    if (csv) {
      report.remarks().forEach(err()::println);
    }
    return usage.has(Verdict.MUST_MOVE) || (usage.has(Verdict.UNKNOWN) && !allowUnknown) ? 1 : 0;
  }

  /** A large cluster has a million combinations of user and host, which only a program can read. */
  private Set<Column> grouping() {
    if (!columns.isEmpty()) {
      return EnumSet.copyOf(columns);
    }
    return json || csv ? EnumSet.allOf(Column.class) : EnumSet.of(Column.user);
  }
}
