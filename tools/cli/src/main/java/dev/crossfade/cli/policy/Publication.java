package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.PointInTime;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.policy.Rule;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options and the steps of every command that publishes a revision. */
final class Publication {
  @Spec private CommandSpec spec;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Says why, for the history.")
  private @Nullable String reason;

  @Option(
      names = "--dry-run",
      description =
          "Checks and prints the change, and the recorded jobs that it would move. It publishes"
              + " nothing.")
  private boolean dryRun;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      defaultValue = "7d",
      converter = PointInTime.class,
      description =
          "A dry run considers the jobs since then, such as "
              + PointInTime.EXAMPLES
              + ". The default is ${DEFAULT-VALUE}.")
  private Instant since = Instant.EPOCH;

  @Option(
      names = "--require-all",
      description = "Exits with 1 also if a live node has not answered.")
  private boolean requireAll;

  @Mixin private NodeCheck nodes;

  /**
   * Returns the exit code.
   *
   * @param next empty to withdraw the policy
   * @param usualReason for an operator who gives none
   */
  int publish(PolicyAdmin admin, PublishedPolicy base, Optional<Policy> next, String usualReason)
      throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    long revision = base.revision();
    if (isInForce(next, base)) {
      out.println(
          "Revision "
              + revision
              + (next.isPresent() ? " already says this." : " already withdrew the policy.")
              + " Nothing was published.");
    } else {
      next.ifPresent(policy -> review(policy, admin, base));
      if (dryRun) {
        new MovesReport(spec.commandLine()).print(admin, base, next, since);
        out.println("Dry run. Nothing was published.");
      } else {
        revision = admin.publish(next, base, reason == null ? usualReason : reason);
        out.println(
            "Published revision "
                + revision
                + (next.isPresent() ? "." : ". Each node uses its own settings again."));
      }
    }
    return dryRun || nodes.confirm(admin, revision, next, requireAll) ? 0 : 1;
  }

  /** With no revision to be seen, nodes may still hold one that the state directory has lost. */
  private static boolean isInForce(Optional<Policy> next, PublishedPolicy base) {
    return base.revision() > 0
        && base.refusals().isEmpty()
        && base.policy().map(PolicyText::lines).equals(next.map(PolicyText::lines));
  }

  /** Only what the change adds can be refused, so that an earlier mistake blocks nothing. */
  private void review(Policy next, PolicyAdmin admin, PublishedPolicy base) {
    Set<Rule> added = PolicyChange.addedRules(base.policy(), next);
    Set<String> runtimes = new TreeSet<>();
    added.forEach(rule -> runtimes.add(rule.runtime()));
    if (!base.policy().map(Policy::defaultRuntime).equals(Optional.of(next.defaultRuntime()))) {
      runtimes.add(admin.requireRuntime(next.defaultRuntime()));
    }
    nodes.requireRuntimes(admin, runtimes);
    PolicyChange.lines(base.policy(), next).forEach(spec.commandLine().getOut()::println);
    admin
        .warningsAbout(next, added)
        .forEach(warning -> spec.commandLine().getErr().println("crossfade: " + warning));
  }
}
