package dev.crossfade.cli.status;

import static dev.crossfade.cli.status.Wording.number;
import static dev.crossfade.cli.status.Wording.percent;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cli.print.Table;
import dev.crossfade.cluster.message.Listing;
import dev.crossfade.jobs.status.ClusterStatus;
import dev.crossfade.jobs.status.Concern;
import dev.crossfade.jobs.status.NodeGroup;
import dev.crossfade.jobs.status.Progress;
import dev.crossfade.jobs.status.Share;
import dev.crossfade.selector.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The status for a terminal. Its length does not grow with the cluster. */
final class StatusText {
  private static final int GROUPS = 10;
  private static final int CAUSES = 5;
  private static final int CAUSE_LENGTH = 120;
  private static final int NAME_WIDTH = 40;
  private static final int EXAMPLES = 2;

  private final ClusterStatus status;
  private final PrintWriter out;

  StatusText(ClusterStatus status, PrintWriter out) {
    this.status = status;
    this.out = out;
  }

  void print(boolean allNodes) {
    out.println("Phase: " + status.phase + ". " + Wording.meaningOf(status.phase));
    if (status.policy != null) {
      out.println("Policy: " + Wording.policy(status.policy) + ".");
    }
    if (!status.recorders.isEmpty()) {
      out.println("Recorders: " + Printable.line(Listing.some(status.recorders, 3)) + ".");
    }
    if (!status.unknown.isEmpty()) {
      printList("Unknown:", Wording.unknown(status));
    }
    if (!Wording.outlook(status).isEmpty()) {
      printList(Wording.outlook(status), textsOf(status.blockers));
    }
    if (!status.warnings.isEmpty()) {
      printList("Warnings:", textsOf(status.warnings));
    }
    if (status.progress != null) {
      printProgress(status.progress);
    }
    printDaemons();
    printNodes(allNodes);
  }

  private static List<String> textsOf(List<Concern> concerns) {
    return concerns.stream().map(concern -> concern.text).collect(toList());
  }

  private void printList(String heading, List<String> items) {
    out.println();
    out.println(heading);
    items.forEach(item -> out.println("  - " + item));
  }

  private void printProgress(Progress progress) {
    out.println();
    String since = " since " + Wording.time(progress.since);
    if (progress.newestRecord == null) {
      out.println("No run is recorded" + since + ".");
      return;
    }
    Share total = progress.total;
    if (total.runs() > 0) {
      out.printf(
          "On Hadoop 3%s: %s of %s, %s of their memory and %s of their CPU.%n",
          since,
          percent(total.runsMoved),
          Wording.count(total.runs(), "run"),
          percent(total.memoryMoved),
          percent(total.cpuMoved));
    }
    if (total.runsWithoutRuntime > 0) {
      out.printf(
          "Runs with no known runtime%s, which are in no share: %s.%n",
          since, number(total.runsWithoutRuntime));
    }
    out.println("The newest record is of " + Wording.time(progress.newestRecord) + ".");
    printGroups(progress);
    printTable(
        new Table(asList("FAILED ON 3", "ON 2", "CAUSE")).alignRight("FAILED ON 3", "ON 2"),
        progress.causes.stream()
            .limit(CAUSES)
            .map(it -> asList(number(it.onHadoop3), number(it.onHadoop2), cut(Wording.cause(it))))
            .collect(toList()));
  }

  private static String cut(String text) {
    return text.length() > CAUSE_LENGTH ? text.substring(0, CAUSE_LENGTH) + "..." : text;
  }

  private void printGroups(Progress progress) {
    String[] figures = {"RUNS", "MOVED", "MEMORY", "LEFT ON 2", "FAILED ON 3", "ON 2"};
    List<String> headings = new ArrayList<>(asList(figures));
    headings.add(0, progress.groupedBy.toUpperCase(Locale.ROOT));
    printTable(
        new Table(headings).alignRight(figures).maxWidth(NAME_WIDTH),
        progress.largestGroups(GROUPS).stream()
            .map(
                group ->
                    asList(
                        group.name,
                        number(group.runs()),
                        percent(group.runsMoved),
                        percent(group.memoryMoved),
                        number(group.hadoop2.runs),
                        percent(group.hadoop3.failureRate),
                        percent(group.hadoop2.failureRate)))
            .collect(toList()));
  }

  private void printDaemons() {
    printTable(
        new Table(asList("DAEMON", "HADOOP", "COUNT")).alignRight("COUNT"),
        status.daemons.stream()
            .map(group -> asList(group.role.title(), group.hadoop, number(group.count)))
            .collect(toList()));
  }

  private void printNodes(boolean allNodes) {
    List<List<String>> rows = new ArrayList<>();
    for (NodeGroup group : status.nodes) {
      if (allNodes) {
        group.addresses.forEach(address -> rows.add(rowOf(group, singletonList(address))));
      } else {
        rows.add(rowOf(group, group.addresses));
      }
    }
    List<String> headings =
        asList("NODES", "HADOOP", "CROSSFADE", "RUNTIMES", "POLICY", "STATE", "ADDRESSES");
    printTable(new Table(headings).alignRight("NODES"), rows);
    List<String> silent = new ArrayList<>();
    status.silent.forEach((daemon, why) -> silent.add(Printable.line(daemon + ": " + why)));
    if (!silent.isEmpty()) {
      boolean isCut = !allNodes && silent.size() > EXAMPLES;
      printList(
          isCut ? "No answer (--all-nodes lists them all):" : "No answer:",
          isCut ? silent.subList(0, EXAMPLES) : silent);
    }
  }

  private static List<String> rowOf(NodeGroup group, List<String> addresses) {
    List<String> row = new ArrayList<>(Wording.cellsOf(group));
    row.add(0, number(addresses.size()));
    row.add(Listing.some(addresses, addresses.size() > EXAMPLES ? 1 : EXAMPLES));
    return row;
  }

  private void printTable(Table table, List<List<String>> rows) {
    if (!rows.isEmpty()) {
      out.println();
      table.print(rows, row -> row.stream().map(Printable::line).collect(toList()), out);
    }
  }
}
