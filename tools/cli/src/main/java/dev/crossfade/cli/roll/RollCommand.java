package dev.crossfade.cli.roll;

import static java.util.stream.Collectors.toList;

import dev.crossfade.checks.doctor.Finding;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.Roll;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code crossfade roll}: the subcommands that plan and run a roll. */
@Command(
    name = "roll",
    description = {
      "Restarts a cluster's daemons batch by batch while its jobs keep running, to upgrade or"
          + " downgrade it.",
      "'run', 'resume', 'downgrade', 'restart', 'clients' and 'commit' exit with 0 when the roll"
          + " has finished, and with 1 when it has paused or cannot start."
    },
    subcommands = {
      JournalCommands.Status.class,
      JournalCommands.AskToPause.class,
      JournalCommands.Skip.class,
      JournalCommands.Report.class,
      CheckCommands.SafeToStop.class,
      CheckCommands.Healthy.class
    })
@SuppressWarnings("try") // The lock is held, and not used.
public final class RollCommand {
  private static final String ROLES =
      "Includes only the daemons with these roles, of ${COMPLETION-CANDIDATES}. The default is all"
          + " roles.";
  private static final String YES =
      "Confirms the change. Without this, the command only shows what it would do.";

  @Spec private CommandSpec spec;

  @Command(
      name = "plan",
      description = "Prints the steps of a roll and an estimate of its time. It changes nothing.")
  int plan(
      @Mixin RollOptions options,
      @Option(
              names = "--goal",
              paramLabel = "GOAL",
              defaultValue = "upgrade",
              description =
                  "The kind of roll to plan, one of ${COMPLETION-CANDIDATES}. The default is"
                      + " upgrade.")
          Goal goal,
      @Option(
              names = "--role",
              paramLabel = "ROLE",
              converter = RoleOption.class,
              completionCandidates = RoleOption.class,
              split = ",",
              description = ROLES)
          @Nullable Set<Role> roles)
      throws IOException {
    try (Roll roll = options.open()) {
      RollPlan plan = roll.plan(goal, orAll(roles));
      if (options.json) {
        Json.print(RollText.planAsJson(plan, roll.limits()), out());
      } else {
        RollText.printPlan(plan, roll.limits(), out());
      }
      out().flush();
    }
    return 0;
  }

  @Command(
      name = "run",
      description = "Runs doctor's checks, and then upgrades every daemon to Hadoop 3.")
  int run(@Mixin RollOptions options) throws IOException {
    return start(options, Goal.UPGRADE, orAll(null));
  }

  @Command(
      name = "downgrade",
      description =
          "Takes every daemon back to Hadoop 2. It also works in the middle of an upgrade, and"
              + " until the commit.")
  int downgrade(@Mixin RollOptions options) throws IOException {
    return start(options, Goal.DOWNGRADE, orAll(null));
  }

  @Command(
      name = "restart",
      description = "Restarts each daemon on the Hadoop version that it already runs.")
  int restart(
      @Mixin RollOptions options,
      @Option(
              names = "--role",
              paramLabel = "ROLE",
              converter = RoleOption.class,
              completionCandidates = RoleOption.class,
              split = ",",
              description = ROLES)
          @Nullable Set<Role> roles)
      throws IOException {
    return start(options, Goal.RESTART, orAll(roles));
  }

  @Command(
      name = "clients",
      description =
          "Runs the cluster file's refresh command for each client host, which moves its jobs to"
              + " Hadoop 3.")
  int clients(@Mixin RollOptions options) throws IOException {
    return start(options, Goal.CLIENTS, orAll(null));
  }

  private int start(RollOptions options, Goal goal, Set<Role> roles) throws IOException {
    try (Roll roll = options.open();
        Closeable lock = roll.directory().lock()) {
      RollPlan plan = roll.plan(goal, roles);
      if (goal == Goal.UPGRADE) {
        roll.examine(this::printFinding, this::printNotChecked);
      }
      return conclude(roll, options, roll.start(plan, new LiveProgress(roll, options.json, out())));
    }
  }

  private void printFinding(Finding finding) {
    printForDoctor(finding.severity() + " " + finding);
  }

  private void printNotChecked(String what) {
    printForDoctor("not checked: " + what);
  }

  private void printForDoctor(String text) {
    spec.commandLine().getErr().println("doctor: " + Printable.line(text));
  }

  @Command(name = "resume", description = "Continues a roll that was paused or interrupted.")
  int resume(@Mixin RollOptions options) throws IOException {
    try (Roll roll = options.open();
        Closeable lock = roll.directory().lock()) {
      return conclude(roll, options, roll.resume(new LiveProgress(roll, options.json, out())));
    }
  }

  private int conclude(Roll roll, RollOptions options, boolean finished) throws IOException {
    if (!options.json) {
      RollText.printStatus(roll.directory().read(), false, roll.limits(), out());
      out().println("The report is " + roll.directory().besideJournal(".html"));
      out().flush();
    }
    return finished ? 0 : 1;
  }

  @Command(
      name = "finalize",
      description =
          "Finalizes HDFS's rolling upgrade, which frees the DataNodes' trash. A rollback is then"
              + " impossible, but a downgrade still works.")
  int finalizeUpgrade(
      @Mixin RollOptions options, @Option(names = "--yes", description = YES) boolean yes)
      throws IOException {
    try (Roll roll = options.open();
        Closeable lock = roll.directory().lock()) {
      roll.requireFinalizable();
      warn(
          "Finalizing gives up the rollback: the rollback image and the DataNodes' trash are"
              + " deleted. A downgrade stays possible.",
          roll,
          yes);
      roll.finalizeUpgrade();
      out().println(options.json ? "{\"finalized\":true}" : "Finalized.");
      out().flush();
    }
    return 0;
  }

  @Command(
      name = "commit",
      description =
          "Restarts the daemons once more, so that they use Hadoop 3's storage formats. A downgrade"
              + " is then impossible.")
  int commit(@Mixin RollOptions options, @Option(names = "--yes", description = YES) boolean yes)
      throws IOException {
    try (Roll roll = options.open();
        Closeable lock = roll.directory().lock()) {
      roll.examineCommit(this::printFinding, this::printNotChecked);
      RollPlan plan = roll.plan(Goal.COMMIT, orAll(null));
      warn(
          "Committing gives up the downgrade: no Hadoop 2 daemon will start on this cluster's"
              + " storage again. Each daemon must restart with "
              + Names.FORMATS
              + "=hadoop3.",
          roll,
          yes);
      return conclude(roll, options, roll.start(plan, new LiveProgress(roll, options.json, out())));
    }
  }

  private void warn(String loss, Roll roll, boolean confirmed) throws IOException {
    PrintWriter err = spec.commandLine().getErr();
    Inventory cluster = roll.inventory();
    List<RollMember> old =
        cluster.members.stream().filter(member -> member.line() == 2).collect(toList());
    err.println(loss);
    err.println("Still on Hadoop 2: " + (old.isEmpty() ? "none" : RollText.some(old)));
    RollText.printIfAny("Dead, so perhaps on Hadoop 2", cluster.dead, err);
    RollText.printIfAny("Unreachable, so perhaps on Hadoop 2", cluster.unreachable.keySet(), err);
    cluster.gaps.forEach(gap -> err.println("Not checked, as " + Printable.line(gap)));
    err.flush();
    if (!confirmed) {
      throw new CrossfadeException("nothing was changed. To go ahead, add --yes");
    }
  }

  private static Set<Role> orAll(@Nullable Set<Role> roles) {
    return roles == null ? RollMember.ROLES : roles;
  }

  private PrintWriter out() {
    return spec.commandLine().getOut();
  }
}
