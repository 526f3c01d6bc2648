package dev.crossfade.cli.policy;

import static dev.crossfade.cluster.message.UsageException.require;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.state.PolicyRevision;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crossfade policy history}. */
@Command(
    name = "history",
    description =
        "Lists the policy's revisions, newest first: when, by whom, why, and what changed.")
final class HistoryCommand extends PrintingCommand {
  private static final int MOST_LINES = 10;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Lists this many revisions. The default is ${DEFAULT-VALUE}.")
  private short limit = 20;

  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    require(limit > 0, "--limit must be at least 1.");
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    List<PolicyRevision> revisions = admin.history(Long.MAX_VALUE, limit + 1, err()::println);
    if (revisions.isEmpty()) {
      out().println("Nothing is published in " + admin.location() + ".");
    }
    for (int i = 0; i < Math.min(limit, revisions.size()); i++) {
      PolicyRevision revision = revisions.get(i);
      out().println("Revision " + revision.number() + ", " + PolicyChange.describe(revision));
      if (revision.policy().isPresent()) {
        printChange(
            i + 1 < revisions.size() ? revisions.get(i + 1).policy() : Optional.empty(),
            revision.policy().get());
      } else {
        out().println("  It withdrew the policy.");
      }
    }
    if (revisions.size() > limit) {
      out().println("A higher --limit lists earlier revisions.");
    }
    return 0;
  }

  private void printChange(Optional<Policy> before, Policy after) {
    List<String> changed =
        PolicyChange.lines(before, after).stream()
            .filter(line -> !line.startsWith(PolicyChange.UNCHANGED))
            .collect(toList());
    changed.stream().limit(MOST_LINES).forEach(line -> out().println("  " + line));
    if (changed.size() > MOST_LINES) {
      out().println("  It changed " + changed.size() + " lines in all.");
    } else if (changed.isEmpty() && !before.equals(Optional.of(after))) {
      out().println("  It changed the order of the rules.");
    }
  }
}
