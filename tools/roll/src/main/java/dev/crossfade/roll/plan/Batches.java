package dev.crossfade.roll.plan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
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
import java.util.function.Function;

/** Groups workers so that a batch lies within one subcluster, and one rack or upgrade domain. */
final class Batches {
  /** A single worker of each subcluster, as each has site files of its own. */
  final List<List<RollMember>> canaries = new ArrayList<>();

  final List<List<RollMember>> others = new ArrayList<>();

  /**
   * @param all every live worker, restarted or not, as those decide whether there are racks
   */
  Batches(List<RollMember> wanted, Collection<RollMember> all, int size) {
    groupBy(workersOf(wanted), member -> member.group)
        .forEach((subcluster, workers) -> add(workers, placesAnywhere(workers, all) ? 1 : size));
  }

  private void add(List<List<RollMember>> subcluster, int limit) {
    canaries.add(subcluster.get(0));
    for (List<List<RollMember>> workers : groupBy(subcluster, member -> member.domain).values()) {
      workers.remove(subcluster.get(0));
      for (int from = 0; from < workers.size(); from += limit) {
        List<List<RollMember>> batch =
            workers.subList(from, Math.min(workers.size(), from + limit));
        others.add(batch.stream().flatMap(List::stream).collect(toList()));
      }
    }
  }

  /** Without racks, HDFS may put all replicas of a new block on any nodes of a batch. */
  private static boolean placesAnywhere(
      List<List<RollMember>> subcluster, Collection<RollMember> all) {
    RollMember first = subcluster.get(0).get(0);
    return first.role == Role.DATA_NODE
        && all.stream()
            .filter(member -> member.role == Role.DATA_NODE && member.group.equals(first.group))
            .allMatch(member -> member.domain.equals(first.domain));
  }

  private static Map<String, List<List<RollMember>>> groupBy(
      Collection<List<RollMember>> workers, Function<RollMember, String> key) {
    return workers.stream()
        .collect(
            groupingBy(
                worker -> key.apply(worker.get(0)),
                LinkedHashMap::new,
                toCollection(ArrayList::new)));
  }

  /** A worker is a DataNode and the NodeManager beside it, and the DataNode comes first. */
  private static Collection<List<RollMember>> workersOf(List<RollMember> members) {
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
    return workers.values();
  }
}
