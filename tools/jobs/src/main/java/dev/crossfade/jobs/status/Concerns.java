package dev.crossfade.jobs.status;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.live.PluginStatus;
import dev.crossfade.cluster.message.Listing;
import dev.crossfade.jobs.status.Concern.Topic;
import dev.crossfade.selector.Printable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The rules for what blocks each phase, and for the warnings. Each takes what is known. */
final class Concerns {
  private static final int EXAMPLES = 3;

  private final DaemonSurvey survey;
  private final Phase phase;
  private final List<Concern> found = new ArrayList<>();

  Concerns(DaemonSurvey survey) {
    this.survey = survey;
    this.phase = survey.phase();
  }

  void checkDaemons() {
    add(Topic.NO_ANSWER, "Daemons that do not answer", survey.cluster.unreachable().keySet());
    if (phase == Phase.ROLL || phase == Phase.COMMIT) {
      add(Topic.HADOOP2_DAEMONS, "Daemons on Hadoop 2", survey.onLine(2));
    }
    if (phase == Phase.COMMIT) {
      add(Topic.HADOOP2_FORMATS, "Daemons that keep Hadoop 2's formats", survey.uncommitted());
    }
    if (phase != Phase.ROLL && survey.isUpgradeOpen()) {
      add(Topic.ROLLING_UPGRADE, 1, "HDFS's rolling upgrade is not finalized.");
    }
    if (EnumSet.of(Phase.INSTALL, Phase.ROLL, Phase.FINALIZE).contains(phase)) {
      int dead = survey.cluster.deadDataNodes().size() + survey.cluster.lostNodeManagers();
      add(
          Topic.DEAD_WORKERS,
          dead,
          "Dead DataNodes and lost NodeManagers, which a roll skips: %,d.");
    }
  }

  void checkNodes() {
    add(
        Topic.APPLICATIONS_REFUSED,
        "NodeManagers that refuse new applications, and whose logs say why",
        survey.nodesWhere(PluginStatus::refusesNewApplications));
    if (survey.isCommitted() && survey.oldRuntimes().isEmpty()) {
      return;
    }
    add(
        Topic.NO_PLUGIN,
        "NodeManagers without the plugin",
        survey.nodes.withoutPlugin().stream().map(LiveDaemon::address).collect(toList()));
    add(
        Topic.OBSERVE_ONLY,
        "NodeManagers whose plugin only observes",
        survey.nodesWhere(PluginStatus::observesOnly));
    add(
        Topic.NO_HADOOP3_RUNTIME,
        "NodeManagers without a Hadoop 3 runtime",
        survey.nodesWhere(plugin -> plugin.runtimesOnLine(3).isEmpty()));
    if (phase == Phase.RETIRE) {
      add(
          Topic.HADOOP2_RUNTIME,
          "NodeManagers that still have a Hadoop 2 runtime",
          survey.nodesWhere(plugin -> !plugin.runtimesOnLine(2).isEmpty()));
    } else {
      checkRuntimesAgree();
    }
  }

  private void checkRuntimesAgree() {
    survey.nodes.withPlugin().values().stream()
        .collect(groupingBy(PluginStatus::hadoopVersions, LinkedHashMap::new, counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .ifPresent(
            usual ->
                add(
                    Topic.RUNTIMES_DIFFER,
                    "NodeManagers with other runtimes than most",
                    survey.nodesWhere(plugin -> !plugin.hadoopVersions().equals(usual.getKey()))));
  }

  void checkPolicy(PolicyStatus policy) {
    add(Topic.POLICY_REFUSED, "Revisions of the policy that cannot be used", policy.refusals);
    // A node that only observes reads the policy when it decides, and at no other time.
    add(
        Topic.POLICY_DIFFERS,
        "NodeManagers that do not follow "
            + (policy.revision == 0 ? "their own settings" : "revision " + policy.revision),
        survey.nodesWhere(it -> !it.observesOnly() && it.policyRevision() != policy.revision));
    add(
        Topic.RULES_SKIPPED,
        "NodeManagers that skip a rule, as they lack its runtime",
        survey.nodesWhere(
            plugin -> policy.rulesFor(plugin.runtimes().keySet()).size() < policy.rules.size()));
    if (areJobsMoving()) {
      Set<String> old = survey.oldRuntimes();
      add(
          Topic.HADOOP2_DEFAULT,
          old.contains(policy.defaultRuntime) ? 1 : 0,
          "The policy still sends jobs to Hadoop 2 by default.");
      add(Topic.HADOOP2_RULES, "Rules that send jobs to Hadoop 2", policy.rulesFor(old));
      add(Topic.HOLDS, policy.jobsHeldOn(old), "Jobs that are held on Hadoop 2: %,d.");
    }
  }

  void checkRecorders() {
    Collection<PluginStatus> plugins = survey.nodes.withPlugin().values();
    if (survey.nodes.isListed()
        && phase != Phase.DONE
        && plugins.stream().noneMatch(PluginStatus::isRecorder)) {
      add(
          Topic.NO_RECORDER,
          1,
          survey.nodes.silent().isEmpty()
              ? "Nothing is being recorded, so the guard holds no job: no NodeManager is a"
                  + " recorder."
              : "Perhaps nothing is being recorded: no NodeManager that answers is a recorder.");
    }
    add(
        Topic.RECORDS_DROPPED,
        plugins.stream().mapToLong(it -> it.metric("RecordsDropped").orElse(0)).max().orElse(0),
        "Records that a NodeManager has dropped since its start, as it could not write them: %,d.");
  }

  /**
   * Takes the records.
   *
   * @param unrecorded the applications that should have a record by now, and have none
   */
  void checkProgress(Progress progress, long unrecorded) {
    add(Topic.RECORDS_DAMAGED, "Damaged files", progress.damaged);
    if (phase != Phase.DONE) {
      add(
          Topic.RECORDS_LATE,
          unrecorded,
          "Recording is late. Applications that finished after the newest record, minutes ago:"
              + " %,d.");
    }
    if (areJobsMoving()) {
      add(Topic.HADOOP2_RUNS, progress.total.hadoop2.runs, "Runs on Hadoop 2 in the period: %,d.");
      add(
          Topic.NO_RUNS,
          progress.total.runs() == 0 ? 1 : 0,
          "No run is recorded for the period, so nothing shows that jobs have moved.");
    }
  }

  private boolean areJobsMoving() {
    return phase == Phase.SWITCH || phase == Phase.RETIRE;
  }

  private void add(Topic id, String heading, Collection<?> subjects) {
    if (!subjects.isEmpty()) {
      String text =
          String.format(
              Locale.ROOT,
              "%s: %,d (%s).",
              heading,
              subjects.size(),
              Listing.some(subjects, EXAMPLES));
      found.add(new Concern(id, subjects.size(), Printable.line(text)));
    }
  }

  /** The text may have a place for the count. */
  private void add(Topic id, long count, String text) {
    if (count > 0) {
      found.add(new Concern(id, count, String.format(Locale.ROOT, text, count)));
    }
  }

  List<Concern> all() {
    return found.stream().sorted(comparing(concern -> concern.id)).collect(toList());
  }
}
