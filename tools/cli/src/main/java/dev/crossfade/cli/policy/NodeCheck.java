package dev.crossfade.cli.policy;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.message.Listing;
import dev.crossfade.jobs.policy.NodeAnswer;
import dev.crossfade.jobs.policy.NodeAnswer.Kind;
import dev.crossfade.jobs.policy.NodePolicies;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Holds a policy against the live nodes, and tells the operator where they differ. */
final class NodeCheck {
  /** For a look that delays an urgent change, or that only adds to another answer. */
  private static final Duration BRIEF = Duration.ofSeconds(5);

  /** A small cluster's nodes of an earlier release tell within 15 seconds. */
  private static final Duration AFTER_PUBLISHING = Duration.ofSeconds(20);

  private static final int MOST_NODES = 5;

  @Spec private CommandSpec spec;

  @Option(names = "--no-node-check", description = "Does not ask the NodeManagers.")
  private boolean off;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description =
          "How long the NodeManagers have to answer. The default is 20 after a change, and"
              + " otherwise 5.")
  private @Nullable Integer seconds;

  /** Refuses runtimes that a live node lacks. A node that does not answer is no obstacle. */
  void requireRuntimes(PolicyAdmin admin, Set<String> runtimes) {
    if (off || runtimes.isEmpty()) {
      return;
    }
    Map<String, List<String>> lacking;
    try (NodePolicies nodes = admin.nodes()) {
      lacking = nodes.lacking(runtimes, limit(BRIEF));
    } catch (IOException unlisted) {
      warn("cannot check the nodes' runtimes, as " + describe(unlisted));
      return;
    }
    if (!lacking.isEmpty()) {
      throw new CrossfadeException(
          lacking.entrySet().stream()
                  .map(it -> "the runtime " + it.getKey() + " is missing on " + name(it.getValue()))
                  .collect(joining(", and "))
              + ". Nothing was changed. Install it there first, or add --no-node-check");
    }
  }

  /**
   * Says which nodes use a revision that has been published.
   *
   * @param requireAll whether a node that does not tell counts as one that refuses
   * @return whether no node refuses it
   */
  boolean confirm(PolicyAdmin admin, long revision, Optional<Policy> policy, boolean requireAll) {
    if (off) {
      return true;
    }
    Map<String, NodeAnswer> answers = ask(admin, revision, policy, AFTER_PUBLISHING);
    long accepting = answers.values().stream().filter(it -> it.kind == Kind.ACCEPTS).count();
    if (!answers.isEmpty()) {
      spec.commandLine()
          .getOut()
          .println("It is in use on " + accepting + " of " + count(answers.size()) + ".");
    }
    boolean unknown =
        answers.isEmpty() || answers.values().stream().anyMatch(it -> it.kind.isUnknown());
    return report(revision, answers) && !(requireAll && unknown);
  }

  /** Returns whether no node is known to use another policy than this one. */
  boolean warnOfOtherPolicies(PolicyAdmin admin, PublishedPolicy published) {
    return off
        || report(
            published.revision(), ask(admin, published.revision(), published.policy(), BRIEF));
  }

  /** The same, and it names the nodes that know no holds. */
  void warnWhereHoldsFail(PolicyAdmin admin, PublishedPolicy published) {
    if (off) {
      return;
    }
    Map<String, NodeAnswer> answers = ask(admin, published.revision(), published.policy(), BRIEF);
    report(published.revision(), answers);
    List<String> outdated =
        answers.entrySet().stream()
            .filter(it -> it.getValue().ignoresHolds)
            .map(Map.Entry::getKey)
            .collect(toList());
    if (!outdated.isEmpty()) {
      warn("an earlier release of Crossfade ignores holds on " + name(outdated));
    }
  }

  private Map<String, NodeAnswer> ask(
      PolicyAdmin admin, long revision, Optional<Policy> policy, Duration usualLimit) {
    spec.commandLine().getOut().flush();
    String why = "the ResourceManager has no live node";
    try (NodePolicies nodes = admin.nodes()) {
      Map<String, NodeAnswer> answers = nodes.confirm(revision, policy, limit(usualLimit));
      if (!answers.isEmpty()) {
        return answers;
      }
    } catch (IOException unlisted) {
      why = describe(unlisted);
    }
    warn(name(revision) + " is not confirmed on any node, as " + why);
    return Collections.emptyMap();
  }

  /** One line for each kind of answer, with the details of its first node. */
  private boolean report(long revision, Map<String, NodeAnswer> answers) {
    Map<Kind, List<String>> byKind = new EnumMap<>(Kind.class);
    Map<Kind, String> details = new EnumMap<>(Kind.class);
    answers.forEach(
        (node, answer) -> {
          byKind.computeIfAbsent(answer.kind, first -> new ArrayList<>()).add(node);
          details.putIfAbsent(
              answer.kind, answer.detail.isEmpty() ? "" : "\n  " + node + ": " + answer.detail);
        });
    byKind.remove(Kind.ACCEPTS);
    byKind.forEach(
        (kind, nodes) ->
            warn(
                name(revision)
                    + " "
                    + String.format(kind.sentence, name(nodes))
                    + details.get(kind)));
    return byKind.keySet().stream().noneMatch(Kind::isFailure);
  }

  private Duration limit(Duration usual) {
    return seconds == null ? usual : Duration.ofSeconds(seconds);
  }

  private static String describe(IOException unlisted) {
    return "no ResourceManager lists the nodes (" + unlisted.getMessage() + ")";
  }

  private static String name(long revision) {
    return revision == 0 ? "the local policy" : "revision " + revision;
  }

  private static String name(List<String> nodes) {
    return count(nodes.size()) + " (" + Listing.some(nodes, MOST_NODES) + ")";
  }

  private static String count(int nodes) {
    return nodes + (nodes == 1 ? " live node" : " live nodes");
  }

  private void warn(String warning) {
    spec.commandLine().getErr().println("crossfade: " + warning);
  }
}
