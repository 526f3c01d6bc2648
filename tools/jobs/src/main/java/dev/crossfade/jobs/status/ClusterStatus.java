package dev.crossfade.jobs.status;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.live.PluginStatus;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far an upgrade has come. The fields are the keys of {@code crossfade status --json}. */
public final class ClusterStatus {
  /** In epoch milliseconds. */
  public final long time;

  public final Phase phase;

  /** What is left of this phase. It is complete only if nothing is {@link #unknown}. */
  public final List<Concern> blockers;

  public final List<Concern> warnings;

  /** The parts that could not be read, each with the reason. */
  public final Map<Part, String> unknown;

  public final @Nullable Progress progress;

  /** Null also if no node has the plugin. */
  public final @Nullable PolicyStatus policy;

  public final List<DaemonGroup> daemons;
  public final List<NodeGroup> nodes;

  /** The nodes that record finished applications. */
  public final List<String> recorders;

  /** The daemons that did not answer, each with the reason. */
  public final Map<String, String> silent;

  ClusterStatus(
      long time,
      DaemonSurvey survey,
      @Nullable PolicyStatus policy,
      @Nullable Progress progress,
      List<Concern> concerns,
      Map<Part, String> unknown) {
    this.time = time;
    this.phase = survey.phase();
    this.blockers = concerns.stream().filter(concern -> concern.id.blocks).collect(toList());
    this.warnings = concerns.stream().filter(concern -> !concern.id.blocks).collect(toList());
    this.unknown = unknown;
    this.progress = progress;
    this.policy = policy;
    this.daemons = DaemonGroup.of(survey.cluster.daemons());
    this.nodes = NodeGroup.of(survey.nodes);
    this.recorders = survey.nodesWhere(PluginStatus::isRecorder);
    this.silent = survey.cluster.unreachable();
  }
}
