package dev.crossfade.cli.policy;

import static java.util.Arrays.asList;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cli.print.Table;
import dev.crossfade.jobs.policy.HoldAdmin;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.policy.Glob;
import dev.crossfade.selector.policy.Hold;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crossfade policy holds}. */
@Command(name = "holds", description = "Lists the jobs that are held, newest first.")
final class HoldsCommand extends PrintingCommand {
  private static final int MOST = 50;

  @Option(names = "--user", description = "Lists only this user's jobs. * stands for any text.")
  private String user = "*";

  @Option(names = "--all", description = "Lists all holds, and not only the newest 50.")
  private boolean all;

  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    List<Hold> holds =
        new ArrayList<>(new HoldAdmin(PolicyAdmin.of(options.settings())).read().all());
    holds.removeIf(hold -> !Glob.matches(user, hold.user));
    if (holds.isEmpty()) {
      out().println(user.equals("*") ? "No job is held." : "No job of that user is held.");
      return 0;
    }
    Collections.reverse(holds);
    int shown = all ? holds.size() : Math.min(holds.size(), MOST);
    new Table(asList("SINCE", "APPLICATION", "RUNTIME", "CAUSE", "USER", "NAME"))
        .print(holds.subList(0, shown), HoldsCommand::cellsOf, out());
    if (shown < holds.size()) {
      out().println("--all lists " + (holds.size() - shown) + " more.");
    }
    out().flush();
    return 0;
  }

  private static List<String> cellsOf(Hold hold) {
    return asList(
        Times.format(Instant.ofEpochMilli(hold.time)),
        hold.application,
        hold.runtime,
        hold.author.isEmpty() ? hold.cause.toString() : hold.cause + " " + hold.author,
        hold.user,
        hold.name);
  }
}
