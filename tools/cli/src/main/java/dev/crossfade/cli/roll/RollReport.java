package dev.crossfade.cli.roll;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.crossfade.cli.print.HtmlPage;
import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.roll.run.Durations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A roll as one page of HTML, with no script and nothing to fetch. */
public final class RollReport {
  private static final int AXIS_LABELS = 5;

  private final RollState state;
  private final long start;
  private final long length;
  private final Map<String, List<Event>> eventsByMember;
  private final HtmlPage page;

  private RollReport(RollState state) throws IOException {
    this.state = state;
    String version = state.plan.version.isEmpty() ? "" : " to Hadoop " + state.plan.version;
    page = new HtmlPage("Roll: " + state.plan.goal + version, RollReport.class, "report.css");
    List<Event> events = state.events();
    start = events.isEmpty() ? System.currentTimeMillis() : events.get(0).time;
    length = Math.max(1, events.isEmpty() ? 0 : events.get(events.size() - 1).time - start);
    eventsByMember = events.stream().collect(groupingBy(event -> event.subject));
  }

  public static void write(RollState state, Path file) throws IOException {
    Files.write(file, new RollReport(state).render().getBytes(UTF_8));
  }

  private String render() {
    RollPlan plan = state.plan;
    page.add(
        "<p>Began %s. %s</p><dl>",
        Instant.ofEpochSecond(start / 1000),
        state.pause().map(why -> "Paused, as " + why).orElse(""));
    List<long[]> samples = samples();
    page.addFigure("State", state.isFinished() ? "finished" : "not finished");
    page.addFigure("Time", Durations.format(Duration.ofMillis(length)));
    page.addFigure("Restarts", state.all(Mark.DONE).size() + " of " + plan.members().size());
    page.addFigure("Failed", state.all(Mark.FAILED).size());
    page.addFigure("Skipped", state.all(Mark.SKIPPED).size());
    page.addFigure(
        "Failed jobs",
        samples.stream()
            .map(sample -> sample[2])
            .max(Long::compare)
            .map(String::valueOf)
            .orElse("not seen"));
    page.add("</dl><h2>Cluster</h2>");
    addChart("Running jobs", "jobs", samples, 1);
    addChart("Failed jobs", "errors", samples, 2);
    addChart("Missing blocks", "errors", samples, 3);
    addAxis();
    addTimelines();
    addErrors();
    addFailedApplications();
    return page.toString();
  }

  /** Each is a time and its three counts. */
  private List<long[]> samples() {
    return state.events().stream()
        .filter(event -> event.type == Mark.SAMPLE)
        .map(
            event ->
                Stream.of((event.time + " " + event.detail).split(" ", -1))
                    .mapToLong(Long::parseLong)
                    .toArray())
        .collect(toList());
  }

  private void addChart(String name, String style, List<long[]> samples, int column) {
    long most = samples.stream().mapToLong(sample -> sample[column]).max().orElse(0);
    String points =
        samples.stream()
            .map(
                sample ->
                    percent(sample[0] - start)
                        + ","
                        + (95 - 90 * sample[column] / Math.max(1, most)))
            .collect(joining(" "));
    page.add(
        "<div class='row chart'><span>%s<small>at most %s</small></span><svg class=%s role=img"
            + " aria-label='%1$s' viewBox='0 0 100 100' preserveAspectRatio=none><polyline"
            + " points='%s'/></svg></div>",
        name, most, most == 0 ? "none" : style, points);
  }

  private void addAxis() {
    page.add("<div class='row axis'><span></span><div>");
    for (int i = 0; i < AXIS_LABELS; i++) {
      long seconds = length * i / (AXIS_LABELS - 1) / 1000;
      page.add(
          "<span>%s</span>",
          String.format(
              Locale.ROOT, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60));
    }
    page.add("</div></div>");
  }

  private void addTimelines() {
    Map<String, List<RollMember>> sections = new LinkedHashMap<>();
    for (RollMember member : state.plan.members()) {
      String section =
          member.role.isMaster()
              ? "Masters"
              : member.role.isWorker() ? member.domain : member.group;
      sections.computeIfAbsent(section, first -> new ArrayList<>()).add(member);
    }
    sections.forEach(
        (section, members) -> {
          page.add("<h2>%s</h2>", section);
          members.forEach(this::addTimeline);
        });
    addAxis();
    page.add(
        "<p class=key><i class=down></i>stop, switch and start <i class=wait></i>waiting for health"
            + " <i class=bad></i>failed, or found down</p>");
  }

  private void addTimeline(RollMember member) {
    page.add(
        "<div class=row><span title='%s'>%s <small>%s</small></span><div>",
        member, member.address, member.label());
    List<Event> events =
        new ArrayList<>(eventsByMember.getOrDefault(member.key(), Collections.emptyList()));
    events.removeIf(event -> event.type == Mark.WARNING);
    for (int i = 0; i < events.size(); i++) {
      Event event = events.get(i);
      boolean lasts = EnumSet.of(Mark.BEGAN, Mark.STARTED, Mark.PUTTING_BACK).contains(event.type);
      long end =
          !lasts ? event.time : i + 1 < events.size() ? events.get(i + 1).time : start + length;
      if (event.type == Mark.SKIPPED) {
        page.add("<small>skipped</small>");
      } else if (event.type != Mark.DONE) {
        page.add(
            "<i class=%s style='left:%s%%;width:%s%%' title='%s'></i>",
            !lasts ? "bad" : event.type == Mark.STARTED ? "wait" : "down",
            percent(event.time - start),
            percent(end - event.time),
            lasts ? Durations.format(Duration.ofMillis(end - event.time)) : textOf(event));
      }
    }
    page.add("</div></div>\n");
  }

  private void addErrors() {
    Map<String, String> names =
        state.plan.members().stream().collect(toMap(RollMember::key, RollMember::toString));
    List<Event> errors = new ArrayList<>(state.events());
    errors.removeIf(
        event ->
            !EnumSet.of(
                    Mark.RETRYING, Mark.FAILED, Mark.LOST, Mark.PUT_BACK, Mark.WARNING, Mark.PAUSED)
                .contains(event.type));
    page.add("<h2>Errors, warnings and pauses</h2>");
    page.add(errors.isEmpty() ? "<p>None.</p><table>" : "<table>");
    for (Event event : errors) {
      page.add(
          "<tr><td>%s<td>%s<td>%s</tr>\n",
          Instant.ofEpochSecond(event.time / 1000),
          names.getOrDefault(event.subject, event.type == Mark.PAUSED ? "paused" : ""),
          textOf(event));
    }
    state.plan.dead.forEach(
        member -> page.add("<tr><td><td>%s<td>dead at the start</tr>\n", member));
    state.plan.unreachable.forEach(
        member -> page.add("<tr><td><td>%s<td>unreachable at the start</tr>\n", member));
    page.add("</table>");
  }

  private void addFailedApplications() {
    if (state.failedApplications().isEmpty()) {
      return;
    }
    page.add("<h2>Failed applications</h2>");
    state
        .usualFailureShare()
        .ifPresent(
            share ->
                page.add(
                    "<p>In the hour before the roll, %s%% failed.</p>", Math.round(100 * share)));
    page.add("<table>");
    for (Event event : state.failedApplications().values()) {
      page.add(
          "<tr><td>%s<td>%s<td>%s</tr>\n",
          Instant.ofEpochSecond(event.time / 1000), event.subject, event.detail);
    }
    page.add("</table>");
  }

  private static String textOf(Event event) {
    if (event.type == Mark.PUT_BACK) {
      return "put back on Hadoop " + event.detail;
    }
    return event.type == Mark.LOST ? "found down, and started again" : event.detail;
  }

  private String percent(long millis) {
    return String.format(Locale.ROOT, "%.2f", 100.0 * millis / length);
  }
}
