package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code crossfade policy show}. */
@Command(
    name = "show",
    description = "Prints the current policy, in the format that 'policy set --file' reads.")
final class ShowCommand extends PrintingCommand {
  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    PublishedPolicy published = admin.published(err()::println);
    Policy policy = admin.inForce(published);
    out()
        .println(
            published.policy().isPresent()
                ? "# Revision " + published.revision() + " in " + admin.location()
                : "# Nothing usable is published in "
                    + admin.location()
                    + ". Each node uses its own settings; these are this host's.");
    PolicyText.lines(policy).forEach(out()::println);
    return published.refusals().isEmpty() ? 0 : 1;
  }
}
