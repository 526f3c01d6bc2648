package dev.crossfade.jobs.policy;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.live.PluginStatus;
import dev.crossfade.selector.policy.Policy;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;

/**
 * Compares a policy with what the live NodeManagers have and use. Each method returns within its
 * time limit, and throws an {@link IOException} only if no ResourceManager lists the nodes.
 */
public final class NodePolicies implements Closeable {
  private static final Duration POLL = Duration.ofSeconds(1);

  private final LiveNodes nodes;

  NodePolicies(Configuration conf) {
    nodes = new LiveNodes(conf);
  }

  /** The nodes that are known to lack each of these runtimes. It holds no empty list. */
  public Map<String, List<String>> lacking(Set<String> runtimes, Duration limit)
      throws IOException {
    Instant deadline = Instant.now().plus(limit);
    Map<String, List<String>> lacking = new TreeMap<>();
    nodes
        .<Optional<PluginStatus>>ask(
            nodes.all(deadline), PluginStatus::of, silent -> Optional.empty(), deadline)
        .forEach(
            (node, plugin) -> {
              for (String runtime : runtimes) {
                if (plugin.filter(it -> !it.runtimes().containsKey(runtime)).isPresent()) {
                  lacking.computeIfAbsent(runtime, first -> new ArrayList<>()).add(node.address());
                }
              }
            });
    return lacking;
  }

  /**
   * Each node's answer, by its web address.
   *
   * @param revision 0 if none is published
   * @param policy that of the revision, or empty if nodes are to use their own
   */
  public Map<String, NodeAnswer> confirm(long revision, Optional<Policy> policy, Duration limit)
      throws IOException {
    Instant deadline = Instant.now().plus(limit);
    NodeAnswer.Expected expected = new NodeAnswer.Expected(revision, policy);
    Map<String, NodeAnswer> answers = new TreeMap<>();
    List<LiveDaemon> asked = nodes.all(deadline);
    while (true) {
      Map<LiveDaemon, NodeAnswer> round =
          nodes.ask(asked, node -> NodeAnswer.of(node, expected), NodeAnswer::silent, deadline);
      // The end of the last round does not take back what a node has said before.
      round.forEach(
          (node, answer) ->
              answers.merge(
                  node.address(),
                  answer,
                  (before, now) -> now.kind == NodeAnswer.Kind.SILENT ? before : now));
      asked =
          round.entrySet().stream()
              .filter(entry -> entry.getValue().kind == NodeAnswer.Kind.NOT_YET)
              .map(Map.Entry::getKey)
              .collect(toList());
      if (asked.isEmpty() || Instant.now().plus(POLL).isAfter(deadline)) {
        return answers;
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  @Override
  public void close() {
    nodes.close();
  }
}
