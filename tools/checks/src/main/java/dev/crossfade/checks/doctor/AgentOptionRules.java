package dev.crossfade.checks.doctor;

import dev.crossfade.checks.doctor.trial.StartScripts;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether the directory's scripts will give each daemon the agent at its next start. */
final class AgentOptionRules {
  private static final Pattern ANY_AGENT = Pattern.compile("-javaagent:([^= \t\n]+)(?:=(\\S*))?");

  private final Site site;
  private final Setup setup;
  private final Findings findings;
  private final Path agentJar;

  AgentOptionRules(Site site, Setup setup, Path agentJar, Findings findings) {
    this.site = site;
    this.setup = setup;
    this.agentJar = agentJar;
    this.findings = findings;
  }

  void check() {
    if (setup.scripts.failure().isPresent()) {
      findings.skip("The daemons' JVM options, as " + setup.scripts.failure().get() + ".");
      return;
    }
    if (setup.isHadoop2()) {
      checkHadoop2();
      return;
    }
    List<String> lacking = new ArrayList<>();
    for (Role role : DaemonRules.ROLES) {
      boolean used =
          role != Role.SECONDARY_NAME_NODE || !NameService.unpairedIn(setup.conf).isEmpty();
      String command = role.toString().toUpperCase(Locale.ROOT);
      if (used && isNeededOnHadoop3(role)) {
        checkHadoop3(role, command, lacking);
      }
    }
    if (site.canDowngradeTo27() && setup.conf.is("dfs.block.access.token.enable", true)) {
      // They mint block tokens too.
      checkHadoop3(Role.NAME_NODE, "BALANCER", lacking);
      checkHadoop3(Role.NAME_NODE, "MOVER", lacking);
    }
    if (!lacking.isEmpty()) {
      findings.add(
          Finding.of(
              FindingType.AGENT_OPTION,
              setup
                  + " would start daemons without the agent."
                  + (site.canDowngrade() ? " One such start can end the way back." : ""),
              addTo(String.join(", ", lacking))));
    }
  }

  private boolean isNeededOnHadoop3(Role role) {
    return site.canDowngrade() || (site.older.isHadoop2() && AgentRules.servesOldClients(role));
  }

  private void checkHadoop2() {
    if (!hasAgent(Role.NODE_MANAGER, "YARN_OPTS", "YARN_NODEMANAGER_OPTS")) {
      findings.add(
          Finding.of(
              FindingType.AGENT_OPTION,
              setup
                  + " would start NodeManagers without the agent, so restarts and newer clients can"
                  + " fail containers.",
              addTo("YARN_NODEMANAGER_OPTS")));
    }
    if (AgentRules.needsSaslQop(setup.home.version(), setup.conf)
        && !hasAgent(Role.DATA_NODE, "HADOOP_OPTS", "HADOOP_DATANODE_OPTS")) {
      findings.add(
          Finding.of(FindingType.SASL_QOP, AgentRules.SASL_QOP, addTo("HADOOP_DATANODE_OPTS")));
    }
  }

  /** Where Hadoop 2's variable is set, Hadoop 3 takes it in place of its own. */
  private void checkHadoop3(Role role, String command, List<String> lacking) {
    Map<String, String> variables = setup.scripts.of(role);
    String program = StartScripts.programOf(role);
    String own = program.toUpperCase(Locale.ROOT) + "_" + command + "_OPTS";
    String old =
        role == Role.HISTORY_SERVER
            ? "HADOOP_JOB_HISTORYSERVER_OPTS"
            : "HADOOP_" + command + "_OPTS";
    String specific = isSet(variables, old) ? old : own;
    String general =
        program.equals("yarn") && isSet(variables, "YARN_OPTS") ? "YARN_OPTS" : "HADOOP_OPTS";
    if (!hasAgent(role, general, specific)) {
      lacking.add(specific);
    }
    if (isSet(variables, old) && !words(variables, old).containsAll(words(variables, own))) {
      findings.add(
          Finding.of(
              FindingType.SHELL_VARIABLE,
              String.format("%s ignores %s, because %s is set too.", setup, own, old),
              "Let Crossfade join the two. " + StartCommandRules.sourceOurScript(setup, agentJar)));
    }
  }

  private static boolean isSet(Map<String, String> variables, String name) {
    return !variables.getOrDefault(name, "").isEmpty();
  }

  private static List<String> words(Map<String, String> variables, String name) {
    return Settings.split(variables.getOrDefault(name, ""), "\\s");
  }

  /** Also reports what is wrong with an option that is there. */
  private boolean hasAgent(Role role, String general, String specific) {
    Map<String, String> variables = setup.scripts.of(role);
    Matcher agent =
        ANY_AGENT.matcher(
            variables.getOrDefault(general, "") + " " + variables.getOrDefault(specific, ""));
    for (boolean first = true; agent.find(); first = false) {
      String jar = agent.group(1);
      if (jar.contains("crossfade-agent")) {
        if (!Files.isReadable(Paths.get(jar))) {
          findings.add(
              Finding.of(
                  FindingType.AGENT_OPTION,
                  "Daemons will not start, as " + Printable.quote(jar) + " is not a readable file.",
                  "Correct the -javaagent option in "
                      + setup.directory
                      + ", or install the jar there."));
        } else if (!first) {
          findings.add(
              Finding.of(
                  FindingType.AGENT_OPTION,
                  "Another agent comes first, and may load Hadoop's classes before they are"
                      + " patched.",
                  "In " + setup.directory + ", list -javaagent:" + jar + " before the others."));
        }
        if (agent.group(2) != null) {
          PatchFindings.checkOptions(
              agent.group(2),
              !setup.isHadoop2() && !setup.conf.text(Names.FORMATS).equals("hadoop3"),
              "the agent's option in " + setup.directory,
              findings::add);
        }
        return true;
      }
    }
    return false;
  }

  private String addTo(String variables) {
    return String.format(
        "The agent must be first in %s. %s",
        variables, StartCommandRules.sourceOurScript(setup, agentJar));
  }
}
