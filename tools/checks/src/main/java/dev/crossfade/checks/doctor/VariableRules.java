package dev.crossfade.checks.doctor;

import static java.util.stream.Collectors.joining;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.InheritedVariables;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Which of a NodeManager's variables a Hadoop 2 job will not find on Hadoop 3. Names only. */
final class VariableRules {
  private static final String WHITELIST = "yarn.nodemanager.env-whitelist";
  private static final String ADD_TO_WHITELIST =
      "If a job needs one, and every user's jobs may read it, add its name to " + WHITELIST + ".";
  private static final String EXPORT = "If a job needs one, export it in Hadoop 3's yarn-env.sh.";

  private final Consumer<Finding> found;

  VariableRules(Consumer<Finding> found) {
    this.found = found;
  }

  /** Compares what the two versions' scripts export. */
  void checkScripts(Site site) {
    if (!site.older.isHadoop2()
        || site.older.scripts.failure().isPresent()
        || site.newer.scripts.failure().isPresent()) {
      return;
    }
    boolean linuxExecutor = PluginRules.usesLinuxExecutor(site.newer.conf);
    Set<String> whitelist = new HashSet<>(site.newer.conf.list(WHITELIST));
    Map<String, String> exported = site.newer.scripts.exportedToNodeManager();
    InheritedVariables upgraded =
        InheritedVariables.after(site.older.scripts.exportedToNodeManager(), linuxExecutor);
    reportLost(upgraded.missingFrom(exported));
    Set<String> neverSeen = upgraded.withheldFrom(exported, whitelist);
    reportWithheld(neverSeen);

    Set<String> onNewNodes =
        InheritedVariables.withoutRecord(linuxExecutor).withheldFrom(exported, whitelist);
    onNewNodes.removeAll(neverSeen);
    report(
        onNewNodes,
        "Hadoop 2 jobs will inherit these variables only on nodes that have run the plugin on"
            + " Hadoop 2, and not on nodes that you add later",
        ADD_TO_WHITELIST);
  }

  /** A Hadoop 3 NodeManager knows its real environment, whatever has started it. */
  void checkNodeManager(EffectiveSettings conf) {
    reportLost(conf.list(InheritedVariables.LOST_KEY));
    reportWithheld(conf.list(InheritedVariables.WITHHELD_KEY));
  }

  private void reportLost(Collection<String> names) {
    report(names, "Jobs lose these variables, which the NodeManager has only on Hadoop 2", EXPORT);
  }

  private void reportWithheld(Collection<String> names) {
    report(
        names,
        "Hadoop 2 jobs do not inherit these variables of the Hadoop 3 NodeManager, as nothing shows"
            + " that they saw them on Hadoop 2",
        ADD_TO_WHITELIST);
  }

  private void report(Collection<String> names, String problem, String fix) {
    if (!names.isEmpty()) {
      String list = names.stream().map(Printable::line).collect(joining(", ", ": ", "."));
      found.accept(Finding.of(FindingType.CONTAINER_VARIABLE, problem + list, fix));
    }
  }
}
