package dev.crossfade.cluster.live;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Master;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.NameNodeBeans;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;

/**
 * Which entries of {@code dfs.nameservices} are this cluster's NameNodes. Unless the settings say,
 * the proof is that they share DataNodes, as every DataNode with these settings serves them all. A
 * cluster id proves less, since installers give the same one to several clusters.
 */
public final class OwnNameServices {
  private OwnNameServices() {}

  /**
   * Asks no daemon if the settings say, or list only one. Throws rather than guess.
   *
   * @param isKnown whether one that lists no DataNode now is known to be this cluster's
   */
  public static List<String> find(Configuration conf, Web web, Predicate<String> isKnown) {
    List<String> names =
        NameService.allIn(conf).stream().map(service -> service.name).collect(toList());
    if (names.size() == 1 || !conf.getTrimmed(NameService.OWN_KEY, "").isEmpty()) {
      return names;
    }
    Addresses addresses = new Addresses(conf);
    names.retainAll(addresses.nameNodes().keySet());
    Map<String, Answer> answers;
    try (ParallelCalls calls = new ParallelCalls()) {
      answers = calls.askAll(names, name -> new Answer(name, addresses, web));
    }
    answers.values().removeIf(answer -> answer.isRouters);
    names.retainAll(answers.keySet());
    if (names.isEmpty()) {
      throw new CrossfadeException("no entry of dfs.nameservices is a nameservice of NameNodes");
    }
    if (names.size() > 1 && !areOneCluster(answers, isKnown)) {
      throw new CrossfadeException(
          "nothing shows that these nameservices are one cluster, as they are not seen to share"
              + " DataNodes: "
              + answers.values().stream().map(Answer::toString).collect(joining(", "))
              + ". List this cluster's own in "
              + NameService.OWN_KEY
              + ", or for a roll under `nameservices` in the cluster file");
    }
    return names;
  }

  private static boolean areOneCluster(Map<String, Answer> answers, Predicate<String> isKnown) {
    Set<String> shared = new HashSet<>();
    for (Answer answer : answers.values()) {
      boolean isProven =
          answer.dataNodes.isEmpty()
              ? isKnown.test(answer.name)
              : shared.isEmpty() || !Collections.disjoint(shared, answer.dataNodes);
      if (!isProven) {
        return false;
      }
      shared.addAll(answer.dataNodes);
    }
    return true;
  }

  /** What the members of one nameservice say. */
  private static final class Answer {
    final String name;
    final boolean isRouters;
    final Set<String> dataNodes = new HashSet<>();
    private String clusterId = "";
    private String failure = "";

    Answer(String name, Addresses addresses, Web web) {
      this.name = name;
      this.isRouters = !OwnRouters.listedAs(name, addresses, web).isEmpty();
      for (Master master : addresses.masters()) {
        if (!isRouters && master.role == Role.NAME_NODE && master.nameService.equals(name)) {
          ask(master, web);
        }
      }
    }

    private void ask(Master nameNode, Web web) {
      try {
        JsonNode info = web.endpoint(nameNode).asNameNode().infoAs(nameNode);
        NameNodeBeans.liveNodesIn(info).fieldNames().forEachRemaining(dataNodes::add);
        clusterId = info.path("ClusterId").asText(clusterId);
      } catch (IOException e) {
        failure = Printable.withoutTrace(e);
      }
    }

    @Override
    public String toString() {
      return Printable.line(
          clusterId.isEmpty() && !failure.isEmpty()
              ? name + " (no answer: " + failure + ")"
              : name + " (cluster id " + clusterId + ", " + dataNodes.size() + " DataNodes)");
    }
  }
}
