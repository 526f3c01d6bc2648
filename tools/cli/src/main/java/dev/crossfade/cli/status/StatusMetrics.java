package dev.crossfade.cli.status;

import dev.crossfade.cli.print.PrometheusText;
import dev.crossfade.cli.print.PrometheusText.Gauge;
import dev.crossfade.jobs.status.ClusterStatus;
import dev.crossfade.jobs.status.NodeGroup;
import dev.crossfade.jobs.status.Part;
import dev.crossfade.jobs.status.Phase;
import dev.crossfade.jobs.status.PolicyStatus;
import dev.crossfade.jobs.status.Progress;
import dev.crossfade.jobs.status.Share;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * The status for Prometheus. What is unknown has no sample. No label names a node, a user, a job or
 * a message, so the number of series does not grow with the cluster.
 */
final class StatusMetrics {
  private static final int GROUPS = 50;
  private static final int EXCEPTIONS = 10;
  private static final double BYTES_PER_MB = 1 << 20;

  private final ClusterStatus status;
  private final PrometheusText text;

  private StatusMetrics(ClusterStatus status, String cluster) {
    this.status = status;
    this.text = new PrometheusText("cluster", cluster);
  }

  static String of(ClusterStatus status, String cluster) {
    StatusMetrics metrics = new StatusMetrics(status, cluster);
    metrics.addPhase();
    metrics.addDaemons();
    if (status.policy != null) {
      metrics.addPolicy(status.policy);
    }
    if (status.progress != null) {
      metrics.addRuns(status.progress);
      metrics.addGroups(status.progress);
    }
    return metrics.text.toString();
  }

  private Gauge gauge(String name, String help) {
    return text.gauge("crossfade_" + name, help);
  }

  private void addPhase() {
    gauge("status_timestamp_seconds", "When the status was read.").set(status.time / 1000);
    Gauge readable = gauge("readable", "1 if this part of the status could be read.");
    for (Part part : Part.values()) {
      readable.set(status.unknown.containsKey(part) ? 0 : 1, "part", part.toString());
    }
    Gauge phases = gauge("phase", "1 for the upgrade's phase, and 0 for the others.");
    for (Phase phase : Phase.values()) {
      phases.set(phase == status.phase ? 1 : 0, "phase", phase.toString());
    }
    Gauge blockers =
        gauge("blockers", "The daemons, rules, jobs or runs that block the next phase.");
    status.blockers.forEach(blocker -> blockers.set(blocker.count, "id", blocker.id.toString()));
    Gauge warnings =
        gauge("warnings", "The daemons, revisions or records that a warning is about.");
    status.warnings.forEach(warning -> warnings.set(warning.count, "id", warning.id.toString()));
  }

  private void addDaemons() {
    Gauge daemons = gauge("daemons", "Live daemons.");
    status.daemons.forEach(
        group -> daemons.set(group.count, "role", group.role.toString(), "version", group.hadoop));
    Map<List<String>, Integer> byPlugin = new LinkedHashMap<>();
    for (NodeGroup group : status.nodes) {
      List<String> labels =
          Arrays.asList(
              "plugin", group.plugin.toString(), "release", Objects.toString(group.crossfade, ""));
      byPlugin.merge(labels, group.addresses.size(), Integer::sum);
    }
    Gauge nodes = gauge("nodes", "Live NodeManagers, by the state and release of their plugin.");
    byPlugin.forEach((labels, count) -> nodes.set(count, labels.toArray(new String[0])));
    if (!status.unknown.containsKey(Part.YARN)) {
      gauge("recorders", "NodeManagers that record applications.").set(status.recorders.size());
    }
  }

  private void addPolicy(PolicyStatus policy) {
    gauge("policy_revision", "The policy in force. 0 is the nodes' own.").set(policy.revision);
    gauge("policy_default", "1 for the default runtime.").set(1, "runtime", policy.defaultRuntime);
    Gauge shares = gauge("policy_ratio", "The share of jobs that the policy sends to a runtime.");
    policy.percentages.forEach(
        (runtime, percent) -> shares.set(percent.movePointLeft(2), "runtime", runtime));
    gauge("held_jobs", "Recurring jobs with a hold.").set(policy.heldJobs);
  }

  private void addRuns(Progress progress) {
    Share total = progress.total;
    gauge("period_seconds", "How far back the runs are counted.")
        .set((status.time - progress.since) / 1000);
    gauge("newest_record_timestamp_seconds", "When the period's latest run finished.")
        .set(progress.newestRecord == null ? null : progress.newestRecord / 1000);
    Gauge moved = gauge("moved_ratio", "The share of the period's work that ran on Hadoop 3.");
    moved.set(total.runsMoved, "of", "runs");
    moved.set(total.memoryMoved, "of", "memory");
    moved.set(total.cpuMoved, "of", "cpu");
    Gauge runs = gauge("runs", "Applications that finished in the period.");
    Gauge failing =
        gauge("failure_ratio", "The share that failed, of those that failed or passed.");
    Gauge memory = gauge("memory_byte_seconds", "The memory that they were given.");
    Gauge cpu = gauge("vcore_seconds", "The virtual cores that they were given.");
    forEachSide(
        total,
        (hadoop, side) -> {
          long others = side.runs - side.succeeded - side.failed;
          runs.set(side.succeeded, "hadoop", hadoop, "result", "succeeded");
          runs.set(side.failed, "hadoop", hadoop, "result", "failed");
          runs.set(others, "hadoop", hadoop, "result", "other");
          failing.set(side.failureRate, "hadoop", hadoop);
          memory.set(BYTES_PER_MB * side.mbSeconds, "hadoop", hadoop);
          cpu.set(side.vcoreSeconds, "hadoop", hadoop);
        });
    gauge("runs_without_runtime", "Applications of the period with no known runtime.")
        .set(total.runsWithoutRuntime);
  }

  private void addGroups(Progress progress) {
    Gauge runs = gauge("team_runs", "The period's runs of the largest teams, or queues.");
    Gauge failed = gauge("team_failures", "Those of them that failed.");
    for (Share group : progress.largestGroups(GROUPS)) {
      forEachSide(
          group,
          (hadoop, side) -> {
            runs.set(side.runs, "team", group.name, "hadoop", hadoop);
            failed.set(side.failed, "team", group.name, "hadoop", hadoop);
          });
    }
    Gauge failures = gauge("failures", "The period's failures, by the commonest exceptions.");
    for (Share cause : progress.commonestExceptions(EXCEPTIONS)) {
      String name = cause.name.isEmpty() ? "(none)" : cause.name;
      forEachSide(
          cause, (hadoop, side) -> failures.set(side.runs, "exception", name, "hadoop", hadoop));
    }
  }

  private static void forEachSide(Share share, BiConsumer<String, Share.Side> action) {
    action.accept("2", share.hadoop2);
    action.accept("3", share.hadoop3);
  }
}
