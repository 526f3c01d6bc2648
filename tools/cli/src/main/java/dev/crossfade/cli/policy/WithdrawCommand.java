package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code crossfade policy withdraw}. */
@Command(
    name = "withdraw",
    description = "Withdraws the published policy, so that each node uses its own settings again.")
final class WithdrawCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    PublishedPolicy published = PolicyCommand.published(admin, spec);
    PrintWriter out = spec.commandLine().getOut();
    // With no revision to be seen, nodes may still hold one that the state directory has lost.
    if (published.revision() > 0
        && !published.policy().isPresent()
        && published.refusals().isEmpty()) {
      out.println("Revision " + published.revision() + " already withdrew the policy.");
    } else {
      long revision = admin.publish(Optional.empty(), published);
      out.println("Published revision " + revision + ". Each node uses its own settings again.");
    }
    return 0;
  }
}
