package dev.crossfade.jobs.status;

import static java.util.Comparator.comparingInt;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.live.NodeManagerSurvey;
import dev.crossfade.cluster.live.PluginStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** NodeManagers that are alike in all but their address. */
public final class NodeGroup {
  /** What a node says of its plugin. */
  public enum Plugin {
    ENFORCING,
    OBSERVING,
    MISSING,
    /** The node does not answer. */
    UNKNOWN;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** As the ResourceManager has it, such as {@code RUNNING}. */
  public final String state;

  public final String hadoop;
  public final Plugin plugin;

  /** The plugin's release, if it tells. */
  public final @Nullable String crossfade;

  /** The Hadoop version of each runtime. */
  public final SortedMap<String, String> runtimes = new TreeMap<>();

  /** 0 stands for the policy in the nodes' own settings. */
  public final @Nullable Long policyRevision;

  /** Those of their web servers. */
  public final List<String> addresses = new ArrayList<>();

  private NodeGroup(LiveDaemon node, NodeManagerSurvey survey) {
    state = node.status().path("State").asText();
    hadoop = node.version().toString();
    PluginStatus status = survey.withPlugin().get(node);
    if (status == null) {
      plugin = survey.silent().containsKey(node) ? Plugin.UNKNOWN : Plugin.MISSING;
      crossfade = null;
      policyRevision = null;
    } else {
      plugin = status.observesOnly() ? Plugin.OBSERVING : Plugin.ENFORCING;
      crossfade = status.version().orElse(null);
      policyRevision = status.policyRevision();
      runtimes.putAll(status.hadoopVersions());
    }
  }

  /** The largest group first. */
  static List<NodeGroup> of(NodeManagerSurvey survey) {
    Map<List<?>, NodeGroup> groups = new LinkedHashMap<>();
    for (LiveDaemon node : survey.all()) {
      NodeGroup own = new NodeGroup(node, survey);
      groups.computeIfAbsent(own.traits(), first -> own).addresses.add(node.address());
    }
    List<NodeGroup> sorted = new ArrayList<>(groups.values());
    sorted.sort(comparingInt(group -> -group.addresses.size()));
    return sorted;
  }

  private List<?> traits() {
    return Arrays.asList(state, hadoop, plugin, crossfade, runtimes, policyRevision);
  }
}
