package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.jobs.policy.PolicyAdmin;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code crossfade policy withdraw}. */
@Command(
    name = "withdraw",
    description = "Withdraws the published policy, so that each node uses its own settings again.")
final class WithdrawCommand extends PrintingCommand {
  @Mixin private Publication publication;
  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    return publication.publish(admin, admin.published(err()::println), Optional.empty(), "");
  }
}
