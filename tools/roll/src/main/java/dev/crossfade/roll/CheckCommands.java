package dev.crossfade.roll;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.text.Json;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.hadoop.HadoopClusterAdmin;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A roll's two questions, for sites that do the restarts themselves. */
final class CheckCommands {
  private CheckCommands() {}

  abstract static class Question implements Callable<Integer> {
    @Spec private CommandSpec spec;
    @Mixin private RollOptions options;

    @Parameters(
        arity = "1..*",
        paramLabel = "HOST[:PORT]",
        description = "The hosts, or single daemons.")
    private List<String> words = new ArrayList<>();

    @Option(
        names = "--role",
        paramLabel = "ROLE",
        converter = RoleOption.class,
        completionCandidates = RoleOption.class,
        split = ",",
        description = "Only these roles. Default: all.")
    private Set<Role> roles = EnumSet.copyOf(RollMember.ROLES);

    /** Those for which the answer is no, each with the reason. */
    abstract Map<RollMember, String> objections(
        HadoopClusterAdmin admin, Inventory cluster, List<RollMember> members) throws IOException;

    @Override
    public Integer call() throws IOException {
      try (Roll roll = new Roll(options.file())) {
        Predicate<RollMember> isAsked =
            member -> roles.contains(member.role) && words.stream().anyMatch(member::isCalled);
        Inventory cluster = roll.admin.inventory(isAsked);
        Roll.require(cluster.gaps.isEmpty(), String.join("; ", cluster.gaps));
        List<RollMember> members =
            Stream.of(cluster.members, cluster.dead, cluster.unreachable.keySet())
                .flatMap(Collection::stream)
                .filter(isAsked)
                .distinct()
                .collect(toList());
        for (String word : words) {
          Roll.require(
              members.stream().anyMatch(member -> member.isCalled(word)),
              "the cluster has no such daemon on " + Printable.quote(word));
        }
        Map<RollMember, String> objections =
            new HashMap<>(objections(roll.admin, cluster, members));
        objections.putAll(cluster.unreachable);
        print(members, objections);
        return objections.isEmpty() ? 0 : 1;
      }
    }

    private void print(List<RollMember> members, Map<RollMember, String> objections)
        throws IOException {
      PrintWriter out = spec.commandLine().getOut();
      ArrayNode json = Json.mapper().createArrayNode();
      for (RollMember member : members) {
        String reason = objections.getOrDefault(member, "");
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
        out.println(Json.of(json));
      }
      out.flush();
    }
  }

  @Command(
      name = "safe-to-stop",
      description = "Exits with 0 only if all these daemons may stop together now.")
  static final class SafeToStop extends Question {
    @Override
    Map<RollMember, String> objections(
        HadoopClusterAdmin admin, Inventory cluster, List<RollMember> members) throws IOException {
      admin.health();
      // Those that it was not asked about may have died too, which their masters do not know yet.
      Map<RollMember, Liveness> missing =
          admin.probe(
              cluster.members.stream()
                  .filter(member -> member.role == Role.DATA_NODE)
                  .collect(toList()));
      missing.values().removeIf(Liveness::isUp);
      return admin.obstacles(members, missing.keySet(), Optional.empty());
    }
  }

  @Command(
      name = "healthy",
      description =
          "Exits with 0 only if all these daemons serve, and until the commit can go back.")
  static final class Healthy extends Question {
    @Option(
        names = "--on",
        paramLabel = "VERSION",
        description = "The release that they must run, such as 3.3.")
    private String version = "";

    @Override
    Map<RollMember, String> objections(
        HadoopClusterAdmin admin, Inventory cluster, List<RollMember> members) throws IOException {
      Roll.require(
          version.isEmpty() || HadoopVersion.tryParse(version).isPresent(),
          "--on: " + Printable.quote(version) + " is not a version");
      Map<RollMember, Target> targets = new LinkedHashMap<>();
      for (RollMember member : members) {
        boolean needsAgent = !cluster.committed && member.role.keepsFormats() && member.line() > 2;
        targets.put(member, new Target(version, "", needsAgent, false));
      }
      Map<RollMember, String> problems = new HashMap<>();
      if (!cluster.committed && admin.cameFromHadoop2(cluster)) {
        problems.putAll(
            admin.withoutWayBack(
                members.stream().filter(member -> member.line() > 2).collect(toList()), ""));
      }
      problems.putAll(admin.unhealthy(targets));
      return problems;
    }
  }
}
