package dev.crossfade.cluster.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.util.Collections;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What the plugin in one NodeManager says of itself. Hadoop refreshes these beans once in each
 * metrics period, which is 10 seconds by default.
 */
public final class PluginStatus {
  private static final String BEANS = "Hadoop:service=NodeManager,name=Crossfade*,*";

  /** A runtime as one node has it. */
  public static final class NodeRuntime {
    public final String hadoop;
    public final String java;

    private NodeRuntime(JsonNode bean) {
      hadoop = bean.path("tag.HadoopVersion").asText();
      java = bean.path("tag.JavaRelease").asText();
    }
  }

  private final JsonNode node;
  private final SortedMap<String, NodeRuntime> runtimes;

  private PluginStatus(JsonNode node, SortedMap<String, NodeRuntime> runtimes) {
    this.node = node;
    this.runtimes = Collections.unmodifiableSortedMap(runtimes);
  }

  /** With one request. Empty if the NodeManager runs without the plugin. */
  public static Optional<PluginStatus> of(LiveDaemon nodeManager) throws IOException {
    JsonNode beans = nodeManager.endpoint().beans(BEANS);
    if (!beans.isArray()) {
      throw new IOException("/jmx is not a Hadoop daemon's list of beans");
    }
    JsonNode node = MissingNode.getInstance();
    SortedMap<String, NodeRuntime> runtimes = new TreeMap<>();
    for (JsonNode bean : beans) {
      if (bean.has("tag.Runtime")) {
        runtimes.put(bean.path("tag.Runtime").asText(), new NodeRuntime(bean));
      } else if (bean.has("tag.PatchesContainers")) {
        node = bean;
      }
    }
    return node.isMissingNode() ? Optional.empty() : Optional.of(new PluginStatus(node, runtimes));
  }

  /** Crossfade's release. Empty if the plugin is too old to tell. */
  public Optional<String> version() {
    return Optional.of(node.path("tag.CrossfadeVersion").asText()).filter(it -> !it.isEmpty());
  }

  /** By name. */
  public SortedMap<String, NodeRuntime> runtimes() {
    return runtimes;
  }

  /** The Hadoop version of each runtime. */
  public SortedMap<String, String> hadoopVersions() {
    SortedMap<String, String> versions = new TreeMap<>();
    runtimes.forEach((name, runtime) -> versions.put(name, runtime.hadoop));
    return versions;
  }

  /** The names of the runtimes with Hadoop 2, or with Hadoop 3. */
  public Set<String> runtimesOnLine(int line) {
    SortedMap<String, String> versions = hadoopVersions();
    versions.values().removeIf(version -> !version.startsWith(line + "."));
    return versions.keySet();
  }

  /** Whether it only logs its decisions, and leaves containers alone. */
  public boolean observesOnly() {
    return node.path("tag.ObserveOnly").asBoolean();
  }

  public boolean patchesContainers() {
    return node.path("tag.PatchesContainers").asBoolean();
  }

  /** The revision that it follows, or 0 for the policy in its own settings. */
  public long policyRevision() {
    return metric("PolicyRevision").orElse(0);
  }

  public boolean refusesNewApplications() {
    return metric("NewApplicationsRefused").orElse(0) > 0;
  }

  /** Whether it is one of the few nodes that record finished applications. */
  public boolean isRecorder() {
    return metric("Recording").orElse(0) > 0;
  }

  /** Any number in the bean {@code Crossfade}. Empty if its release has no such metric. */
  public OptionalLong metric(String name) {
    JsonNode value = node.path(name);
    return value.isNumber() ? OptionalLong.of(value.asLong()) : OptionalLong.empty();
  }

  /** Any tag of that bean, or an empty string. */
  public String tag(String name) {
    return node.path("tag." + name).asText();
  }
}
