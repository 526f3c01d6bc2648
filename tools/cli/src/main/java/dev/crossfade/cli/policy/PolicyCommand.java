package dev.crossfade.cli.policy;

import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The parent of the policy commands. */
@Command(
    name = "policy",
    description =
        "Shows, changes and explains the policy, which decides the Hadoop runtime of each"
            + " application.",
    subcommands = {
      ShowCommand.class,
      SetCommand.class,
      WithdrawCommand.class,
      ExplainCommand.class
    })
public final class PolicyCommand {
  /** Reads the published policy, and warns of each revision that nodes refuse. */
  static PublishedPolicy published(PolicyAdmin admin, CommandSpec command) throws IOException {
    PublishedPolicy published = admin.published();
    PrintWriter err = command.commandLine().getErr();
    published.refusals().forEach(refusal -> err.println("crossfade: refused " + refusal));
    return published;
  }
}
