package dev.crossfade.roll.plan;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.topology.Role;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Groups workers so that a batch lies within one rack or upgrade domain. */
final class Batches {
  private Batches() {}

  /**
   * The first batch is the canary.
   *
   * @param all every live worker, restarted or not, as those decide whether there are racks
   */
  static List<List<RollMember>> of(List<RollMember> wanted, Collection<RollMember> all, int size) {
    // Without racks, HDFS may put all replicas of a new block on any nodes of a batch.
    boolean placesAnywhere =
        all.stream()
                    .filter(member -> member.role == Role.DATA_NODE)
                    .map(member -> member.domain)
                    .distinct()
                    .count()
                == 1
            && wanted.stream().anyMatch(member -> member.role == Role.DATA_NODE);
    int limit = placesAnywhere ? 1 : size;
    List<List<RollMember>> batches = new ArrayList<>();
    for (List<List<RollMember>> workers : byDomain(wanted).values()) {
      for (int from = 0; from < workers.size(); ) {
        int to = Math.min(workers.size(), from + (batches.isEmpty() ? 1 : limit));
        batches.add(workers.subList(from, to).stream().flatMap(List::stream).collect(toList()));
        from = to;
      }
    }
    return batches;
  }

  /** A worker is a DataNode and the NodeManager beside it, and the DataNode's domain counts. */
  private static Map<String, List<List<RollMember>>> byDomain(List<RollMember> members) {
    List<RollMember> sorted = new ArrayList<>(members);
    sorted.sort(
        Comparator.comparing((RollMember member) -> member.role)
            .thenComparing(member -> member.address));
    Map<String, Integer> seenOnHost = new HashMap<>();
    Map<String, List<RollMember>> workers = new LinkedHashMap<>();
    for (RollMember member : sorted) {
      String host = member.host.toLowerCase(Locale.ROOT);
      int place = seenOnHost.merge(member.role + " " + host, 1, Integer::sum);
      List<RollMember> worker =
          workers.computeIfAbsent(place + " " + host, first -> new ArrayList<>());
      worker.add(worker.isEmpty() ? member : member.in(worker.get(0).domain));
    }
    Map<String, List<List<RollMember>>> domains = new LinkedHashMap<>();
    for (List<RollMember> worker : workers.values()) {
      domains.computeIfAbsent(worker.get(0).domain, first -> new ArrayList<>()).add(worker);
    }
    return domains;
  }
}
