package dev.crossfade.cli.roll;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.DaemonChecks;
import dev.crossfade.roll.Roll;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A roll's two checks, for sites that do the restarts themselves. */
final class CheckCommands {
  private CheckCommands() {}

  abstract static class Check implements Callable<Integer> {
    @Spec private CommandSpec spec;
    @Mixin private RollOptions options;

    @Parameters(
        arity = "1..*",
        paramLabel = "HOST[:PORT]",
        description = "A host, for all its daemons, or the address of one daemon.")
    private List<String> words = new ArrayList<>();

    @Option(
        names = "--role",
        paramLabel = "ROLE",
        converter = RoleOption.class,
        completionCandidates = RoleOption.class,
        split = ",",
        description = "Checks only the daemons with these roles. The default is all roles.")
    private Set<Role> roles = EnumSet.copyOf(RollMember.ROLES);

    /** Each daemon with the reason why it fails, which is empty if it passes. */
    abstract Map<RollMember, String> run(DaemonChecks checks) throws IOException;

    @Override
    public Integer call() throws IOException {
      try (Roll roll = options.open()) {
        Map<RollMember, String> answers = run(new DaemonChecks(roll, words, roles));
        print(answers);
        return answers.values().stream().allMatch(String::isEmpty) ? 0 : 1;
      }
    }

    private void print(Map<RollMember, String> answers) throws IOException {
      PrintWriter out = spec.commandLine().getOut();
      ArrayNode json = Json.mapper().createArrayNode();
      for (Map.Entry<RollMember, String> answer : answers.entrySet()) {
        RollMember member = answer.getKey();
        String reason = answer.getValue();
        json.addObject()
            .put("role", member.label())
            .put("address", member.address)
            .put("yes", reason.isEmpty())
            .put("reason", reason);
        if (!options.json) {
          out.println(Printable.line(member + (reason.isEmpty() ? ": yes" : ": no, " + reason)));
        }
      }
      if (options.json) {
        Json.print(json, out);
      }
      out.flush();
    }
  }

  @Command(
      name = "safe-to-stop",
      description = {
        "Checks whether these daemons can all be stopped together now.",
        "It exits with 0 if they can, and otherwise with 1."
      })
  static final class SafeToStop extends Check {
    @Override
    Map<RollMember, String> run(DaemonChecks checks) throws IOException {
      return checks.safeToStop();
    }
  }

  @Command(
      name = "healthy",
      description = {
        "Checks that these daemons are in service and, until the commit, that they can still be"
            + " downgraded.",
        "It exits with 0 if all of them pass, and otherwise with 1."
      })
  static final class Healthy extends Check {
    @Option(
        names = "--on",
        paramLabel = "VERSION",
        description = "Also requires that they run this Hadoop release, such as 3.3.")
    private String version = "";

    @Override
    Map<RollMember, String> run(DaemonChecks checks) throws IOException {
      return checks.healthy(version);
    }
  }
}
