package dev.crossfade.checks.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Whether a running daemon has the patches that it needs. */
final class AgentRules {

  static final String SASL_QOP =
      "With SASL on, one 2.10 client that holds a Hadoop 3 token shuts all others out of a stock"
          + " DataNode, and any client can lower its protection.";

  private static final String RESTART = "Restart it with -javaagent:crossfade-agent.jar.";

  private AgentRules() {}

  static void check(Site site, LiveDaemon daemon, EffectiveSettings conf, Consumer<Finding> found)
      throws IOException {
    Role role = daemon.role();
    boolean hadoop2 = daemon.version().line() == 2;
    if (hadoop2 && role != Role.NODE_MANAGER && role != Role.DATA_NODE) {
      // The agent can wait for its next restart.
      return;
    }
    JsonNode patches = daemon.endpoint().patches();
    for (String id : idsIn(patches.path("Off"))) {
      found.accept(PatchFindings.turnedOff(id, "the agent's option"));
    }
    for (String id : idsIn(patches.path("Failed"))) {
      found.accept(PatchFindings.failedInDaemon(id));
    }
    if (patches.isMissingNode()) {
      lackOfAgent(site, role, hadoop2).ifPresent(found);
    }
    if (role == Role.DATA_NODE) {
      checkDataNode(daemon, conf, idsIn(patches.path("Applied")), found);
    }
  }

  private static Optional<Finding> lackOfAgent(Site site, Role role, boolean hadoop2) {
    if (hadoop2) {
      return role != Role.NODE_MANAGER
          ? Optional.empty()
          : Optional.of(
              Finding.of(
                  FindingType.AGENT,
                  "A Hadoop 2 NodeManager has no agent, so restarts and newer clients can fail"
                      + " containers.",
                  RESTART));
    }
    if (site.canDowngrade()) {
      return Optional.of(
          Finding.of(
              FindingType.AGENT,
              "A Hadoop 3 daemon has no agent, so it writes what Hadoop 2 cannot read.",
              RESTART + " That start repairs its storage."));
    }
    return site.older.isHadoop2() && servesOldClients(role)
        ? Optional.of(
            Finding.of(
                FindingType.AGENT,
                "A Hadoop 3 daemon has no agent, which Hadoop 2 clients and jobs need of it.",
                RESTART))
        : Optional.empty();
  }

  /** Whether its patches outlast the commit. A DataNode's do only with SASL. */
  static boolean servesOldClients(Role role) {
    return role != Role.SECONDARY_NAME_NODE && role != Role.DATA_NODE;
  }

  private static void checkDataNode(
      LiveDaemon daemon, EffectiveSettings conf, Set<String> applied, Consumer<Finding> found) {
    if (needsSaslQop(daemon.version(), conf) && !applied.contains("sasl-qop")) {
      found.accept(
          Finding.of(
              FindingType.SASL_QOP, SASL_QOP, RESTART + " Do so before any NameNode is upgraded."));
    }
    if (daemon.status().path("volfails").asInt() > 0 && !applied.contains("failed-disk")) {
      found.accept(
          Finding.of(
              FindingType.FAILED_DISK,
              "A DataNode has a failed disk and lacks the patch failed-disk, so a rolling upgrade"
                  + " can make it drop the NameNode's commands.",
              RESTART + " Or replace the disk."));
    }
  }

  static boolean needsSaslQop(HadoopVersion version, EffectiveSettings conf) {
    return !Upgrade.is27(version)
        && (!conf.text("dfs.data.transfer.protection").isEmpty()
            || conf.is("dfs.encrypt.data.transfer", true));
  }

  private static Set<String> idsIn(JsonNode list) {
    Set<String> ids = new TreeSet<>();
    list.forEach(id -> ids.add(id.asText()));
    return ids;
  }
}
