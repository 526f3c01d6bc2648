package dev.crossfade.roll.run;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Probes daemons in rounds, so that no single round decides. A daemon is down only if it has
 * refused each connection for a while, and no NameNode gets its heartbeats.
 */
public final class LivenessWatch {
  /** For how long a daemon must refuse. */
  static final long PROOF_MILLIS = 2_000;

  private static final Liveness UNPROVEN = Liveness.unknown("its port refuses connections");
  private static final Liveness HEARD =
      Liveness.unknown("its port refuses this host, yet its master counts it as alive");

  private final ClusterAdmin admin;
  private final long deadline;
  private final Map<RollMember, Liveness> notUp = new LinkedHashMap<>();
  private final Map<RollMember, Long> refusingSince = new HashMap<>();

  /** {@code timeout} is for how long it tries to reach those that give no answer. */
  public LivenessWatch(
      ClusterAdmin admin, Collection<RollMember> members, Duration timeout, long now) {
    this.admin = admin;
    this.deadline = now + PROOF_MILLIS + timeout.toMillis();
    members.forEach(member -> notUp.put(member, UNPROVEN));
  }

  /** Polls until each daemon is up or proven down, or the time is over. */
  static LivenessWatch complete(
      ClusterAdmin admin, Collection<RollMember> members, Duration timeout, Recorder recorder)
      throws IOException {
    LivenessWatch watch = new LivenessWatch(admin, members, timeout, recorder.now());
    while (!watch.poll(recorder.now())) {
      recorder.rest(Reasons.list(watch.unknown()));
    }
    return watch;
  }

  /** Makes one round, and returns whether that was the last. */
  public boolean poll(long now) {
    notUp.putAll(admin.probe(notUp.keySet()));
    notUp.values().removeIf(Liveness::isUp);
    // A ResourceManager lists a dead node for ten minutes, so its list proves nothing.
    List<RollMember> dataNodes =
        down().stream().filter(member -> member.role == Role.DATA_NODE).collect(toList());
    if (!dataNodes.isEmpty()) {
      Reasons.attempt(
          () -> admin.heardByMasters(dataNodes).forEach(node -> notUp.put(node, HEARD)));
    }
    List<RollMember> refusing = down();
    refusingSince.keySet().retainAll(new HashSet<>(refusing));
    for (RollMember member : refusing) {
      if (now - refusingSince.computeIfAbsent(member, first -> now) < PROOF_MILLIS) {
        notUp.put(member, UNPROVEN);
      }
    }
    return unknown().isEmpty() || now > deadline;
  }

  public List<RollMember> down() {
    return notUp.entrySet().stream()
        .filter(entry -> entry.getValue().isDown())
        .map(Map.Entry::getKey)
        .collect(toList());
  }

  /** Those that are neither up nor down, each with the reason. */
  public Map<RollMember, String> unknown() {
    Map<RollMember, String> reasons = new LinkedHashMap<>();
    notUp.forEach(
        (member, liveness) -> {
          if (liveness.isUnknown()) {
            reasons.put(member, liveness.toString());
          }
        });
    return reasons;
  }
}
