package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.policy.Rule;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code crossfade policy set}. */
@Command(
    name = "set",
    sortOptions = false,
    description = {
      "Publishes a policy to all nodes. Running applications keep their runtime.",
      "The options are applied to the current policy, in the order in which they are listed here."
    })
final class SetCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description =
          "Starts from the policy in this file, in place of the current one. Give - for standard"
              + " input.")
  private @Nullable Path file;

  @Option(
      names = "--default",
      paramLabel = "RUNTIME",
      description = "Sets the runtime of the applications that no rule matches.")
  private @Nullable String defaultRuntime;

  @Option(names = "--clear-rules", description = "Removes all rules.")
  private boolean clearRules;

  @Option(names = "--remove-rule", paramLabel = "RULE", description = "Removes a rule.")
  private List<String> removedRules = new ArrayList<>();

  @Option(
      names = "--rule",
      paramLabel = "RULE",
      description = "Adds a rule, such as 'use hadoop3 when queue=etl'.")
  private List<String> addedRules = new ArrayList<>();

  @Option(
      names = "--percent",
      paramLabel = "RUNTIME=N",
      description =
          "Sends N percent of the jobs that no other rule matches to this runtime. The same jobs"
              + " are chosen each time. 0 removes the share.")
  private Map<String, String> shares = new LinkedHashMap<>();

  @Option(names = "--dry-run", description = "Checks and prints the change without publishing it.")
  private boolean dryRun;

  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    if (file == null
        && defaultRuntime == null
        && !clearRules
        && removedRules.isEmpty()
        && addedRules.isEmpty()
        && shares.isEmpty()) {
      throw new CommandLine.ParameterException(
          spec.commandLine(),
          "Give at least one option that changes the policy, such as --default or --rule.");
    }
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    Optional<Policy> fromFile = file == null ? Optional.empty() : Optional.of(admin.read(file));
    PublishedPolicy published = PolicyCommand.published(admin, spec);
    Policy next = edit(fromFile.orElseGet(() -> admin.inForce(published)), admin.runtimeNames);
    PolicyText.requireWithinLimit(next);

    PrintWriter out = spec.commandLine().getOut();
    if (published.refusals().isEmpty() && published.policy().equals(Optional.of(next))) {
      out.println(
          "Revision " + published.revision() + " already says this. Nothing was published.");
      return 0;
    }
    printChange(published.policy(), next, out);
    out.println(
        dryRun
            ? "Dry run. Nothing was published."
            : "Published revision " + admin.publish(Optional.of(next), published) + ".");
    return 0;
  }

  private Policy edit(Policy start, Set<String> runtimes) {
    Policy policy =
        new Policy(
            defaultRuntime == null
                ? start.defaultRuntime()
                : Runtimes.requireKnown(defaultRuntime.trim(), runtimes),
            clearRules ? Collections.emptyList() : start.rules());
    for (Rule rule : rules("--remove-rule", removedRules, runtimes)) {
      if (!policy.rules().contains(rule)) {
        spec.commandLine().getErr().println("crossfade: the policy has no rule '" + rule + "'");
      }
      policy = policy.without(rule);
    }
    for (Rule rule : rules("--rule", addedRules, runtimes)) {
      policy = policy.with(rule);
    }
    for (Map.Entry<String, String> share : shares.entrySet()) {
      policy =
          policy.withPercentage(
              Runtimes.requireKnown(share.getKey().trim(), runtimes), share.getValue().trim());
    }
    return policy;
  }

  private static List<Rule> rules(String option, List<String> texts, Set<String> runtimes) {
    List<Rule> rules = new ArrayList<>();
    for (String text : texts) {
      try {
        rules.addAll(PolicyText.parseRules(text, runtimes));
      } catch (CrossfadeException e) {
        throw e.at(option + " " + Printable.quote(text));
      }
    }
    return rules;
  }

  /** Prints the whole new policy, as the order of its rules matters, then what it drops. */
  private static void printChange(Optional<Policy> before, Policy after, PrintWriter out) {
    Set<String> dropped =
        new LinkedHashSet<>(before.map(PolicyText::lines).orElse(Collections.emptyList()));
    for (String line : PolicyText.lines(after)) {
      out.println((dropped.remove(line) ? "  " : "+ ") + line);
    }
    dropped.forEach(line -> out.println("- " + line));
  }
}
