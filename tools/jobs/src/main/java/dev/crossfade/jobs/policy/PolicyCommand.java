package dev.crossfade.jobs.policy;

import picocli.CommandLine.Command;

/** The parent of the policy commands. */
@Command(
    name = "policy",
    description = "Shows, publishes and explains which applications get which runtime.",
    subcommands = {
      ShowCommand.class,
      SetCommand.class,
      WithdrawCommand.class,
      ExplainCommand.class
    })
public final class PolicyCommand {}
