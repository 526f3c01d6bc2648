package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cluster.message.UsageException;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.jobs.policy.PolicyEdit;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.Rule;
import dev.crossfade.selector.policy.RuleValues;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crossfade policy set}. */
@Command(
    name = "set",
    sortOptions = false,
    description = {
      "Publishes a policy to all nodes. Running applications keep their runtime.",
      "The options are applied to the current policy, in the order in which they are listed here."
    })
final class SetCommand extends PrintingCommand {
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

  @Option(
      names = "--remove-rule",
      paramLabel = "RULE",
      description = "Removes a rule, which the policy must have.")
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

  @Mixin private Publication publication;
  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    if (file == null
        && defaultRuntime == null
        && !clearRules
        && removedRules.isEmpty()
        && addedRules.isEmpty()
        && shares.isEmpty()) {
      throw new UsageException(
          "Give at least one option that changes the policy, such as --default or --rule.");
    }
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    Optional<Policy> fromFile = file == null ? Optional.empty() : Optional.of(admin.read(file));
    PublishedPolicy published = admin.published(err()::println);
    Policy start = fromFile.orElseGet(() -> admin.inForce(published));
    Policy next = apply(admin.edit(start));
    refuseMistakes(
        PolicyChange.addedRules(file == null ? Optional.of(start) : published.policy(), next));
    return publication.publish(admin, published, Optional.of(next), "");
  }

  /** A mistake that is already in force must not stand in the way of an urgent change. */
  private static void refuseMistakes(Set<Rule> added) {
    for (Rule rule : added) {
      List<String> mistakes = RuleValues.mistakesIn(rule);
      if (!mistakes.isEmpty()) {
        throw new CrossfadeException(mistakes.get(0)).at(Printable.quote(rule.toString()));
      }
    }
  }

  private Policy apply(PolicyEdit edit) {
    Optional.ofNullable(defaultRuntime).ifPresent(edit::setDefault);
    if (clearRules) {
      edit.clearRules();
    }
    removedRules.forEach(edit::removeRules);
    addedRules.forEach(edit::addRules);
    shares.forEach(edit::setPercentage);
    return edit.result();
  }
}
