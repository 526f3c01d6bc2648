package dev.crossfade.cli.policy;

import picocli.CommandLine.Command;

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
      HistoryCommand.class,
      RevertCommand.class,
      HoldCommand.class,
      ReleaseCommand.class,
      HoldsCommand.class,
      ExplainCommand.class,
      RampCommand.class
    })
public final class PolicyCommand {}
