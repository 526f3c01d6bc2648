package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code crossfade policy show}. */
@Command(
    name = "show",
    description = "Prints the current policy, in the format that 'policy set --file' reads.")
final class ShowCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    PublishedPolicy published = PolicyCommand.published(admin, spec);
    Policy policy = admin.inForce(published);
    PrintWriter out = spec.commandLine().getOut();
    out.println(
        published.policy().isPresent()
            ? "# Revision " + published.revision() + " in " + admin.location()
            : "# Nothing usable is published in "
                + admin.location()
                + ". Each node uses its own settings; these are this host's.");
    PolicyText.lines(policy).forEach(out::println);
    return published.refusals().isEmpty() ? 0 : 1;
  }
}
