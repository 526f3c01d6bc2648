package dev.crossfade.sandbox;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.StringJoiner;

/** The daemons and the settings of highly available HDFS and YARN. */
final class HaLayout {
  private static final int JOURNAL_NODES = 3;
  private static final String NAME_NODES = "dfs.ha.namenodes.sandbox";
  static final String NAME_NODE_ID = "dfs.ha.namenode.id";

  private HaLayout() {}

  static void addHdfs(Sandbox sandbox, Distribution hadoop) throws IOException {
    begin(sandbox, Role.NAME_NODE, "ha-hdfs.properties");
    sandbox.set(SiteSettings.ZOOKEEPER_ADDRESS, ZooKeeper.addressIn(sandbox));
    StringJoiner journal = new StringJoiner(";", "qjournal://", "/sandbox");
    for (int i = 0; i < JOURNAL_NODES; i++) {
      journal.add(
          sandbox.add(Role.JOURNAL_NODE, hadoop).setting(SiteSettings.JOURNAL_NODE_ADDRESS));
    }
    sandbox.set("dfs.namenode.shared.edits.dir", journal.toString());
    for (String id : Arrays.asList("nn1", "nn2")) {
      addNameNode(sandbox, hadoop, id);
      sandbox.add(Role.FAILOVER_CONTROLLER, hadoop).set(NAME_NODE_ID, id);
    }
  }

  static Daemon addObserver(Sandbox sandbox, Distribution hadoop) throws IOException {
    String id =
        "nn" + (sandbox.first(Role.NAME_NODE).setting(NAME_NODES).split(",", -1).length + 1);
    sandbox
        .set(NAME_NODES, sandbox.settings().get(NAME_NODES) + "," + id)
        .set("dfs.ha.tail-edits.in-progress", "true")
        .set("dfs.namenode.state.context.enabled", "true");
    return addNameNode(sandbox, hadoop, id).arguments("-observer");
  }

  /** The others call its ZKFC's port even if it has none. */
  private static Daemon addNameNode(Sandbox sandbox, Distribution hadoop, String id)
      throws IOException {
    String suffix = ".sandbox." + id;
    Daemon nameNode = sandbox.add(Role.NAME_NODE, hadoop).set(NAME_NODE_ID, id);
    assignAddress(nameNode, "dfs.namenode.rpc-address", suffix);
    assignAddress(nameNode, SiteSettings.NAME_NODE_WEB, suffix);
    sandbox.set("dfs.ha.zkfc.port" + suffix, String.valueOf(Ports.next()));
    return nameNode;
  }

  static void addYarn(Sandbox sandbox, Distribution hadoop) throws IOException {
    begin(sandbox, Role.RESOURCE_MANAGER, "ha-yarn.properties");
    sandbox.set("yarn.resourcemanager.zk-address", ZooKeeper.addressIn(sandbox));
    // For a pair that is switched to the file-system store, which both must see.
    sandbox.set(
        "yarn.resourcemanager.fs.state-store.uri",
        "file://" + sandbox.directory().resolve("rm-state"));
    for (String id : Arrays.asList("rm1", "rm2")) {
      Daemon manager =
          sandbox.add(Role.RESOURCE_MANAGER, hadoop).set("yarn.resourcemanager.ha.id", id);
      for (String key : SiteSettings.RESOURCE_MANAGER_ADDRESSES) {
        assignAddress(manager, key, "." + id);
      }
    }
  }

  private static void begin(Sandbox sandbox, Role role, String settings) throws IOException {
    if (!sandbox.all(role).isEmpty()) {
      throw new SandboxException("Cannot add a pair: the sandbox already has a " + role.title());
    }
    for (Map.Entry<String, String> setting : SiteSettings.read(settings).entrySet()) {
      sandbox.set(setting.getKey(), setting.getValue());
    }
  }

  /** All know the address by the key with the suffix. The plain key is left to its owner. */
  private static void assignAddress(Daemon owner, String key, String suffix) throws IOException {
    String address = Ports.nextAddress();
    owner.set(key, address);
    owner.sandbox().unset(key);
    owner.sandbox().set(key + suffix, address);
  }
}
