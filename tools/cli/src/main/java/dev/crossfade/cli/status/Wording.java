package dev.crossfade.cli.status;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.crossfade.jobs.status.ClusterStatus;
import dev.crossfade.jobs.status.NodeGroup;
import dev.crossfade.jobs.status.Phase;
import dev.crossfade.jobs.status.PolicyStatus;
import dev.crossfade.jobs.status.Progress;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The words and numbers that the text and the page have in common. */
final class Wording {
  static final String NONE = "-";

  private static final DateTimeFormatter MINUTE =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private Wording() {}

  static String meaningOf(Phase phase) {
    switch (phase) {
      case INSTALL:
        return "All daemons run Hadoop 2.";
      case ROLL:
        return "A roll has begun, and daemons run Hadoop 2.";
      case FINALIZE:
        return "The daemons run Hadoop 3, and HDFS's rolling upgrade is still open.";
      case SWITCH:
        return "The daemons run Hadoop 3, and the jobs are being moved.";
      case COMMIT:
        return "The daemons are moving to Hadoop 3's formats.";
      case RETIRE:
        return "The upgrade is committed, and the Hadoop 2 runtime is being removed.";
      case DONE:
        return "The upgrade is committed, and no node has a Hadoop 2 runtime.";
      default:
        return "Too little of the cluster has answered.";
    }
  }

  /** The line above the blockers, which never takes "not known" for "nothing left". */
  static String outlook(ClusterStatus status) {
    if (status.phase == Phase.UNKNOWN || status.phase == Phase.DONE) {
      return status.blockers.isEmpty() ? "" : "What is known to block the upgrade:";
    }
    String next =
        status.phase == Phase.RETIRE ? "the end" : "the next phase, " + status.phase.next();
    if (!status.blockers.isEmpty()) {
      return "What blocks " + next + ":";
    }
    return status.unknown.isEmpty()
        ? "Nothing that this status covers blocks " + next + "."
        : "It is not known what blocks " + next + ".";
  }

  static List<String> unknown(ClusterStatus status) {
    return status.unknown.entrySet().stream()
        .map(part -> part.getKey().title + " could not be read: " + part.getValue())
        .collect(toList());
  }

  static String policy(PolicyStatus policy) {
    List<String> parts = new ArrayList<>();
    parts.add(policy.revision == 0 ? "the nodes' own" : "revision " + policy.revision);
    parts.add("default " + policy.defaultRuntime);
    policy.percentages.forEach(
        (runtime, percent) -> parts.add(percent.toPlainString() + "% on " + runtime));
    parts.add(count(policy.rules.size(), "rule"));
    parts.add(count(policy.heldJobs, "held job"));
    return String.join(", ", parts);
  }

  static String cause(Progress.Cause cause) {
    String separator = cause.className.isEmpty() || cause.message.isEmpty() ? "" : ": ";
    String text = cause.className + separator + cause.message;
    return text.isEmpty() ? "(no diagnostics)" : text;
  }

  /** Under the headings Hadoop, Crossfade, runtimes, policy and state. */
  static List<String> cellsOf(NodeGroup nodes) {
    String state = nodes.state.toLowerCase(Locale.ROOT);
    if (nodes.policyRevision == null) {
      return nodes.plugin == NodeGroup.Plugin.MISSING
          ? Arrays.asList(nodes.hadoop, "no plugin", NONE, NONE, state)
          : Arrays.asList(nodes.hadoop, "no answer", "unknown", "unknown", state);
    }
    return Arrays.asList(
        nodes.hadoop,
        (nodes.crossfade == null ? "unknown" : nodes.crossfade)
            + (nodes.plugin == NodeGroup.Plugin.OBSERVING ? ", observing" : ""),
        nodes.runtimes.entrySet().stream().map(Object::toString).collect(joining(" ")),
        nodes.policyRevision == 0 ? "own" : nodes.policyRevision.toString(),
        state);
  }

  /** It shows 0% only for none, and 100% only for all. */
  static String percent(@Nullable Double ratio) {
    if (ratio == null) {
      return NONE;
    }
    if (ratio == 0 || ratio == 1) {
      return Math.round(100 * ratio) + "%";
    }
    if (ratio < 0.001 || ratio > 0.999) {
      return ratio < 0.001 ? "<0.1%" : ">99.9%";
    }
    return String.format(Locale.ROOT, "%.1f%%", 100 * ratio);
  }

  static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  static String time(long epochMillis) {
    return MINUTE.format(Instant.ofEpochMilli(epochMillis));
  }
}
