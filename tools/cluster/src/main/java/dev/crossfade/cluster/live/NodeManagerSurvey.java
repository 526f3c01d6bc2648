package dev.crossfade.cluster.live;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Web;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * The answers of all live NodeManagers about their plugin. Each node is in exactly one of {@link
 * #withPlugin}, {@link #withoutPlugin} and {@link #silent}, in the order of the addresses.
 */
public final class NodeManagerSurvey {
  private final boolean isListed;
  private final List<LiveDaemon> all;
  private final Map<LiveDaemon, Optional<PluginStatus>> answers;
  private final Map<LiveDaemon, PluginStatus> withPlugin = new LinkedHashMap<>();
  private final Map<LiveDaemon, String> silent = new LinkedHashMap<>();

  private NodeManagerSurvey(LiveCluster cluster) {
    isListed = !cluster.active(Role.RESOURCE_MANAGER).isEmpty();
    all = cluster.all(Role.NODE_MANAGER);
    answers = cluster.ask(all, PluginStatus::of);
    answers.forEach((node, answer) -> answer.ifPresent(plugin -> withPlugin.put(node, plugin)));
    for (LiveDaemon node : all) {
      if (!answers.containsKey(node)) {
        silent.put(node, cluster.unreachable().getOrDefault(node.toString(), ""));
      }
    }
  }

  /** Asks the ResourceManagers for the nodes, and needs no NameNode. */
  public static NodeManagerSurvey take(Configuration conf, Web web) {
    return take(LiveCluster.findYarn(conf, web));
  }

  /** Asks each node that this cluster has found, afresh. */
  public static NodeManagerSurvey take(LiveCluster cluster) {
    return new NodeManagerSurvey(cluster);
  }

  /** Whether an active ResourceManager has listed its nodes. If not, nothing is known of them. */
  public boolean isListed() {
    return isListed;
  }

  public List<LiveDaemon> all() {
    return Collections.unmodifiableList(all);
  }

  public Map<LiveDaemon, PluginStatus> withPlugin() {
    return Collections.unmodifiableMap(withPlugin);
  }

  public List<LiveDaemon> withoutPlugin() {
    return answers.keySet().stream().filter(it -> !withPlugin.containsKey(it)).collect(toList());
  }

  /** Those that did not answer, each with the reason. */
  public Map<LiveDaemon, String> silent() {
    return Collections.unmodifiableMap(silent);
  }
}
