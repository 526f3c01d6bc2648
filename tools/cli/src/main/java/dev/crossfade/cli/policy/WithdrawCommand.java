package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code crossfade policy withdraw}. */
@Command(
    name = "withdraw",
    description = "Withdraws the published policy, so that each node uses its own settings again.")
final class WithdrawCommand extends PrintingCommand {
  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    PublishedPolicy published = admin.published(err()::println);
    // With no revision to be seen, nodes may still hold one that the state directory has lost.
    if (published.revision() > 0
        && !published.policy().isPresent()
        && published.refusals().isEmpty()) {
      out().println("Revision " + published.revision() + " already withdrew the policy.");
    } else {
      long revision = admin.publish(Optional.empty(), published, "");
      out().println("Published revision " + revision + ". Each node uses its own settings again.");
    }
    return 0;
  }
}
