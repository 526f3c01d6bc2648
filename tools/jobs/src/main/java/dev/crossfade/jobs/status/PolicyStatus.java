package dev.crossfade.jobs.status;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.live.NodeManagerSurvey;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.Rule;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.selector.state.HoldStore;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;

/** The policy that the nodes should follow, and the holds. */
public final class PolicyStatus {
  /** 0 stands for the policy in the nodes' own settings. */
  public final long revision;

  public final String defaultRuntime;
  public final List<String> rules;

  /** By runtime, the percentage of jobs that a rule with no other condition sends there. */
  public final SortedMap<String, BigDecimal> percentages = new TreeMap<>();

  public final long heldJobs;

  /** What is wrong with each newer revision. */
  public final List<String> refusals;

  @JsonIgnore private final Policy policy;
  @JsonIgnore private final Holds holds;

  private PolicyStatus(PublishedPolicy published, Policy policy, Holds holds) {
    this.policy = policy;
    this.holds = holds;
    revision = published.policy().isPresent() ? published.revision() : 0;
    defaultRuntime = policy.defaultRuntime();
    rules = policy.rules().stream().map(Rule::toString).collect(toList());
    for (Rule rule : policy.rules()) {
      percentages.put(rule.runtime(), policy.percentageOf(rule.runtime()));
    }
    percentages.values().removeIf(percent -> percent.signum() == 0);
    heldJobs = holds.all().stream().map(hold -> hold.job).distinct().count();
    refusals = published.refusals();
  }

  /** This host's settings count only if no node answers, as a client's need not be the nodes'. */
  static PolicyStatus read(StateDirectory state, NodeManagerSurvey nodes, Configuration conf)
      throws IOException {
    Set<String> runtimes = new TreeSet<>();
    nodes.withPlugin().values().forEach(plugin -> runtimes.addAll(plugin.runtimes().keySet()));
    if (runtimes.isEmpty()) {
      runtimes.addAll(Runtimes.namesIn(new Settings(conf)));
    }
    PublishedPolicy published = new PolicyStore(state, runtimes).refresh(PublishedPolicy.NONE);
    Policy policy = published.policy().isPresent() ? published.policy().get() : local(nodes, conf);
    return new PolicyStatus(published, policy, new HoldStore(state).read());
  }

  private static Policy local(NodeManagerSurvey nodes, Configuration conf) throws IOException {
    Optional<LiveDaemon> node = nodes.withPlugin().keySet().stream().findFirst();
    return Policy.local(
        new Settings(node.isPresent() ? node.get().endpoint().settings().toConfiguration() : conf));
  }

  List<Rule> rulesFor(Set<String> runtimes) {
    return policy.rules().stream()
        .filter(rule -> runtimes.contains(rule.runtime()))
        .collect(toList());
  }

  long jobsHeldOn(Set<String> runtimes) {
    return holds.all().stream()
        .filter(hold -> runtimes.contains(hold.runtime))
        .map(hold -> hold.job)
        .distinct()
        .count();
  }
}
