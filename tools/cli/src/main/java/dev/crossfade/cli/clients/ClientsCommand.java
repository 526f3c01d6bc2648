package dev.crossfade.cli.clients;

import static dev.crossfade.cluster.message.UsageException.require;

import dev.crossfade.cli.print.Json;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cluster.message.UsageException;
import dev.crossfade.jobs.clients.ClientUsage;
import dev.crossfade.jobs.clients.Column;
import dev.crossfade.jobs.clients.Verdict;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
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
          "Groups the calls by these columns, of version, user and host. The version is always"
              + " included. The default is all three.")
  private List<Column> columns = Arrays.asList(Column.values());

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description =
          "Skips the calls before this time, such as 2026-03-01 or '2026-03-01 14:30', in the logs'"
              + " time zone.")
  private @Nullable String since;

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

    Set<Column> by = EnumSet.of(Column.version, columns.toArray(new Column[0]));
    ClientUsage usage = ClientUsage.of(logs, by, Optional.ofNullable(since).map(this::timeOf));
    ClientsReport report = new ClientsReport(usage, by);

    if (json) {
      Json.print(usage, out());
    } else if (csv) {
      report.printCsv(out());
    } else {
      report.printTable(out());
    }
    out().flush();
    if (csv) {
      report.remarks().forEach(err()::println);
    }
    return usage.has(Verdict.MUST_MOVE) || (usage.has(Verdict.UNKNOWN) && !allowUnknown) ? 1 : 0;
  }

  private LocalDateTime timeOf(String text) {
    String iso = text.trim().replace(' ', 'T');
    try {
      return LocalDateTime.parse(iso.contains("T") ? iso : iso + "T00:00");
    } catch (DateTimeParseException e) {
      throw new UsageException(
          "--since takes a time such as 2026-03-01 or '2026-03-01 14:30', not "
              + Printable.quote(text));
    }
  }
}
