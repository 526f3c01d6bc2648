package dev.crossfade.checks.doctor;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Arrays;
import java.util.function.Consumer;

/** Whether a daemon's settings let it restart with no failed job or call. */
final class RestartRules {
  private static final String RM = "yarn.resourcemanager.";
  private static final String NM = "yarn.nodemanager.";
  private static final String FENCING = "dfs.ha.fencing.methods";
  private static final String ZOOKEEPER_STORE =
      "org.apache.hadoop.yarn.server.resourcemanager.recovery.ZKRMStateStore";

  private final EffectiveSettings conf;
  private final Consumer<Finding> found;

  RestartRules(EffectiveSettings conf, Consumer<Finding> found) {
    this.conf = conf;
    this.found = found;
  }

  void checkNodeManager(HadoopVersion version) {
    if (!conf.is(NM + "recovery.enabled", true)) {
      found.accept(
          Finding.set(
              FindingType.NM_RECOVERY,
              "Each restart of a NodeManager kills its containers. Drain each node for the restart"
                  + " that turns recovery on.",
              NM + "recovery.enabled",
              true));
    }
    String supervised = NM + "recovery.supervised";
    // The agent makes it the default, but a stock 2.10 must stop once to get the agent.
    boolean needsValue = version.line() == 2 || conf.isSet(supervised);
    if (!Upgrade.is27(version) && needsValue && !conf.is(supervised, true)) {
      found.accept(
          Finding.set(
              FindingType.NM_SUPERVISED,
              "After 2.7, a NodeManager that is stopped in order kills its containers.",
              supervised,
              true));
    }
    if (!conf.text(NM + "address").matches(".*:0*[1-9]\\d*")) {
      found.accept(
          Finding.set(
              FindingType.NM_PORT,
              "The NodeManager's port changes at each start, so it comes back as another node,"
                  + " without its containers.",
              NM + "address",
              "${yarn.nodemanager.hostname}:45454"));
    }
    if (conf.text("mapreduce.shuffle.port").equals("0")) {
      found.accept(
          Finding.set(
              FindingType.NM_PORT,
              "The shuffle's port changes at each start, so reducers lose the node's map output.",
              "mapreduce.shuffle.port",
              13562));
    }
    if (!conf.isSet(NM + "recovery.dir") && !conf.isSet("hadoop.tmp.dir")) {
      found.accept(
          Finding.of(
              FindingType.NM_RECOVERY_DIR,
              "The NodeManager's recovery state is in /tmp, where the system deletes old files.",
              "In yarn-site.xml, set "
                  + NM
                  + "recovery.dir to a lasting directory. Drain each node for that restart."));
    }
  }

  void checkResourceManager() {
    boolean paired = conf.is(RM + "ha.enabled", true);
    String store = conf.text(RM + "store.class");
    if (!paired) {
      found.accept(
          Finding.of(
              FindingType.YARN_HA,
              "With one ResourceManager, nothing is submitted or scheduled while it restarts.",
              "Add a standby, or accept the pause."));
    }
    for (String key :
        Arrays.asList(RM + "recovery.enabled", RM + "work-preserving-recovery.enabled")) {
      if (!conf.is(key, true)) {
        found.accept(
            Finding.set(
                FindingType.RM_RECOVERY,
                "A restart or failover of the ResourceManager kills all running applications, as "
                    + key
                    + " is off.",
                key,
                true));
      }
    }
    if (store.matches(".*\\.(Null|Memory)RMStateStore")
        || (paired && store.endsWith(".LeveldbRMStateStore"))) {
      found.accept(
          Finding.set(
              FindingType.RM_RECOVERY,
              "The next active ResourceManager will find no applications in its store.",
              RM + "store.class",
              ZOOKEEPER_STORE));
    } else if (paired && store.endsWith(".FileSystemRMStateStore")) {
      found.accept(
          Finding.set(
              FindingType.FENCING,
              "The ResourceManagers' store does not fence, so both can write to it in a failover.",
              RM + "store.class",
              ZOOKEEPER_STORE));
    }
  }

  void checkNameNode() {
    for (NameService service : NameService.servedBy(conf)) {
      if (service.isPaired()) {
        service.keysFor(FENCING).forEach(key -> checkFencing(service, key));
      } else {
        found.accept(
            Finding.of(
                FindingType.HDFS_HA,
                "The "
                    + service.qualify("NameNode")
                    + " has no standby, so its files are unavailable while it restarts.",
                "Add a standby, or plan for the outage."));
      }
    }
  }

  private void checkFencing(NameService service, String key) {
    String methods = conf.text(key);
    boolean journals =
        service
            .keysFor("dfs.namenode.shared.edits.dir")
            .allMatch(edits -> conf.text(edits).startsWith("qjournal:"));
    // What is enough for one nameservice may be unsafe for another.
    String ownKey =
        key.equals(FENCING) && NameService.isFederated(conf) ? key + "." + service.name : key;
    if (methods.isEmpty()) {
      String problem =
          "The " + service.qualify("NameNodes") + " do not fail over without a fencing method.";
      found.accept(
          journals
              ? Finding.set(
                  FindingType.FAILOVER,
                  problem + " JournalNodes admit one writer, so any will do.",
                  ownKey,
                  "shell(/bin/true)")
              : Finding.of(
                  FindingType.FAILOVER,
                  problem,
                  "In hdfs-site.xml, set "
                      + ownKey
                      + " to one that cuts a NameNode off from the shared edits."));
    } else if (journals
        && Settings.split(methods, "\n").stream()
            .allMatch(method -> method.startsWith("sshfence"))) {
      found.accept(
          Finding.of(
              FindingType.FENCING,
              "With sshfence alone, there is no failover from a "
                  + service.qualify("NameNode")
                  + " whose host is down.",
              "In hdfs-site.xml, set "
                  + ownKey
                  + " to its present methods and then, on a line of its own, shell(/bin/true)."));
    }
  }

  /** For the directory alone, as a NameNode does without. */
  void checkClients() {
    for (NameService service : NameService.allIn(conf)) {
      String key = "dfs.client.failover.proxy.provider." + service.name;
      if (service.isPaired() && conf.text(key).isEmpty()) {
        found.accept(
            Finding.set(
                FindingType.FAILOVER,
                "Clients of " + service.name + " cannot follow a failover.",
                key,
                "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"));
      }
    }
  }
}
