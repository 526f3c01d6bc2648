package dev.crossfade.jobs.status;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.topology.Role;
import java.util.Arrays;
import java.util.List;

/** The live daemons of one role and one Hadoop version. */
public final class DaemonGroup {
  public final Role role;
  public final String hadoop;
  public final int count;

  private DaemonGroup(List<LiveDaemon> alike) {
    role = alike.get(0).role();
    hadoop = alike.get(0).version().toString();
    count = alike.size();
  }

  static List<DaemonGroup> of(List<LiveDaemon> daemons) {
    return daemons.stream()
        .collect(groupingBy(daemon -> Arrays.asList(daemon.role(), daemon.version().toString())))
        .values()
        .stream()
        .map(DaemonGroup::new)
        .sorted(comparing((DaemonGroup group) -> group.role).thenComparing(group -> group.hadoop))
        .collect(toList());
  }
}
