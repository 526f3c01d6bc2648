package dev.crossfade.cli.status;

import static dev.crossfade.cli.status.Wording.number;
import static dev.crossfade.cli.status.Wording.percent;
import static java.util.stream.Collectors.joining;

import dev.crossfade.cli.print.HtmlPage;
import dev.crossfade.jobs.status.ClusterStatus;
import dev.crossfade.jobs.status.Concern;
import dev.crossfade.jobs.status.NodeGroup;
import dev.crossfade.jobs.status.Phase;
import dev.crossfade.jobs.status.Progress;
import dev.crossfade.jobs.status.Share;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;

/** The status as a page for someone who does not run the cluster. */
final class StatusPage {
  private static final int GROUPS = 25;

  private final ClusterStatus status;
  private final HtmlPage page;

  private StatusPage(ClusterStatus status, String cluster) throws IOException {
    this.status = status;
    page = new HtmlPage("Upgrade to Hadoop 3: " + cluster, StatusPage.class, "status.css");
  }

  static String of(ClusterStatus status, String cluster) throws IOException {
    return new StatusPage(status, cluster).render();
  }

  private String render() {
    page.add("<p><small>As of %s</small></p>", Wording.time(status.time));
    addPhases();
    Wording.unknown(status).forEach(line -> page.add("<p class=note><b>Unknown.</b> %s</p>", line));
    status.warnings.forEach(it -> page.add("<p class=note><b>Warning.</b> %s</p>", it.text));
    Progress progress = status.progress;
    if (progress != null) {
      addFigures(progress);
    }
    addBlockers();
    if (progress != null) {
      addCharts(progress.days);
      addGroups(progress);
      addCauses(progress);
    }
    addCluster();
    return page.toString();
  }

  private void addPhases() {
    page.add("<ol class=phases>");
    for (Phase phase : EnumSet.range(Phase.INSTALL, Phase.DONE)) {
      if (phase == status.phase) {
        page.add("<li aria-current=step>%s", phase);
      } else {
        page.add(phase.compareTo(status.phase) < 0 ? "<li class=past>%s" : "<li>%s", phase);
      }
    }
    page.add("</ol><p><b>Phase: %s.</b> %s</p>", status.phase, Wording.meaningOf(status.phase));
  }

  private void addFigures(Progress progress) {
    Share total = progress.total;
    if (total.runs() > 0) {
      page.add("<dl>");
      page.addFigure("Runs on Hadoop 3", percent(total.runsMoved));
      page.addFigure("Memory on Hadoop 3", percent(total.memoryMoved));
      page.addFigure("CPU on Hadoop 3", percent(total.cpuMoved));
      page.addFigure("Failures on Hadoop 3", percent(total.hadoop3.failureRate));
      page.addFigure("Failures on Hadoop 2", percent(total.hadoop2.failureRate));
      page.add("</dl>");
    }
    page.add(
        "<p><small>The figures and tables count %s since %s.",
        Wording.count(total.runs(), "run"), Wording.time(progress.since));
    if (total.runsWithoutRuntime > 0) {
      page.add(" They leave out %s with no known runtime.", number(total.runsWithoutRuntime));
    }
    page.add("</small></p>");
  }

  private void addBlockers() {
    if (Wording.outlook(status).isEmpty()) {
      return;
    }
    page.add("<h2>%s</h2><ul>", Wording.outlook(status).replaceFirst("[.:]$", ""));
    for (Concern blocker : status.blockers) {
      page.add("<li>%s", blocker.text);
    }
    page.add("</ul>");
  }

  private void addCharts(List<Share> days) {
    if (days.stream().allMatch(day -> day.runs() == 0)) {
      return;
    }
    page.add("<div class=charts>");
    new DayChart("Share on Hadoop 3, by day", days)
        .line("Runs", day -> day.runsMoved)
        .line("Memory", day -> day.memoryMoved)
        .addTo(page, 1);
    DayChart failures =
        new DayChart("Runs that failed, by day", days)
            .line("Hadoop 3", day -> day.hadoop3.failureRate)
            .line("Hadoop 2", day -> day.hadoop2.failureRate);
    failures.addTo(page, failures.roundedPeak());
    page.add("</div><details><summary>The charts as a table</summary>");
    addShares("Day (UTC)", days);
    page.add("</details>");
  }

  private void addGroups(Progress progress) {
    if (progress.total.runs() > 0) {
      page.add("<h2>By %s</h2>", progress.groupedBy);
      addShares(progress.groupedBy, progress.largestGroups(GROUPS));
    }
  }

  private void addShares(String heading, List<Share> shares) {
    page.add(
        "<table class=shares><thead><tr><th>%s<th colspan=2>Runs moved<th>Memory moved<th>Runs"
            + " not moved<th>Failures on Hadoop&nbsp;3<th>Failures on Hadoop&nbsp;2<tbody>",
        heading);
    for (Share share : shares) {
      page.add(
          "<tr><th scope=row>%s<td class=bar><div><i style='width:%s%%'></i></div>"
              + "<td>%s<td>%s<td>%s<td>%s<td>%s\n",
          share.name,
          share.runsMoved == null ? 0 : Math.round(100 * share.runsMoved),
          percent(share.runsMoved),
          percent(share.memoryMoved),
          number(share.hadoop2.runs),
          percent(share.hadoop3.failureRate),
          percent(share.hadoop2.failureRate));
    }
    page.add("</table>");
  }

  private void addCauses(Progress progress) {
    if (progress.causes.isEmpty()) {
      return;
    }
    page.add(
        "<h2>Top causes of failures on Hadoop 3</h2><table class=causes><thead><tr><th>Cause"
            + "<th>On Hadoop&nbsp;3<th>On Hadoop&nbsp;2<tbody>");
    for (Progress.Cause cause : progress.causes) {
      page.add(
          "<tr><th scope=row>%s<td>%s<td>%s\n",
          Wording.cause(cause), number(cause.onHadoop3), number(cause.onHadoop2));
    }
    page.add("</table>");
  }

  private void addCluster() {
    if (status.daemons.isEmpty()) {
      return;
    }
    page.add(
        "<h2>Cluster</h2><p>Daemons: %s.</p>",
        status.daemons.stream()
            .map(it -> Wording.count(it.count, it.role.title()) + " on " + it.hadoop)
            .collect(joining(", ")));
    if (status.policy != null) {
      page.add("<p>Policy: %s.</p>", Wording.policy(status.policy));
    }
    if (status.nodes.isEmpty()) {
      return;
    }
    page.add(
        "<table class=nodes><thead><tr><th>Nodes<th>Hadoop<th>Crossfade<th>Runtimes<th>Policy"
            + "<th>State<tbody>");
    for (NodeGroup group : status.nodes) {
      page.add("<tr><td>%s", number(group.addresses.size()));
      Wording.cellsOf(group).forEach(cell -> page.add("<td>%s", cell));
    }
    page.add("</table>");
  }
}
