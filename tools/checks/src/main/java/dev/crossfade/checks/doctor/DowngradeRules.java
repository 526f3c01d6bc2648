package dev.crossfade.checks.doctor;

import dev.crossfade.cluster.conf.EffectiveSettings;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Consumer;

/** The settings that do not go with Hadoop 2 daemons, and so must wait for the commit. */
final class DowngradeRules {
  private static final String RM = "yarn.resourcemanager.";

  private final Site site;
  private final EffectiveSettings conf;
  private final Consumer<Finding> found;

  DowngradeRules(Site site, EffectiveSettings conf, Consumer<Finding> found) {
    this.site = site;
    this.conf = conf;
    this.found = found;
  }

  void checkNameNode() {
    for (String key :
        Arrays.asList("dfs.namenode.provided.enabled", "dfs.namenode.snapshot.deletion.ordered")) {
      keepOff(
          FindingType.REFUSED_SETTING,
          key,
          "A Hadoop 3 NameNode will not start with " + key + " before the commit.");
    }
    if (site.upgrade.isFrom27()) {
      keepOff(
          FindingType.REFUSED_SETTING,
          "dfs.namenode.send.qop.enabled",
          "A 2.7 DataNode cannot read the block tokens of selective encryption.");
      keepOff(
          FindingType.WAY_BACK,
          "dfs.namenode.snapshot.capture.openfiles",
          "2.7 does not capture open files, so their copies in snapshots would change.");
    }
    if (conf.is("dfs.namenode.acls.enabled", true)
        && conf.isSet("dfs.namenode.acls.enabled")
        && !site.older.conf.is("dfs.namenode.acls.enabled", true)) {
      found.accept(
          Finding.of(
              FindingType.WAY_BACK,
              "ACLs are on for Hadoop 3 and off for Hadoop 2, which would refuse to show or change"
                  + " them.",
              "Set dfs.namenode.acls.enabled=true in " + site.older.directory + " too."));
    }
  }

  void checkDataNode() {
    if (conf.text("dfs.datanode.data.dir").toUpperCase(Locale.ROOT).contains("[NVDIMM]")) {
      found.accept(
          Finding.of(
              FindingType.WAY_BACK,
              "Hadoop 2 does not know the storage type NVDIMM.",
              "Take that label out of dfs.datanode.data.dir until the commit."));
    }
  }

  void checkResourceManager() {
    if (!site.upgrade.isFrom27()) {
      return;
    }
    if (conf.is(RM + "ha.enabled", true)) {
      keepOff(
          FindingType.RM_ELECTOR,
          RM + "ha.curator-leader-elector.enabled",
          "2.7 has no Curator elector, so a 2.7 and a Hadoop 3 ResourceManager would hold separate"
              + " elections, and both could win.");
    }
    if (conf.text(RM + "store.class").endsWith("ZKRMStateStore")) {
      require(RM + "zk-appid-node.split-index", "0");
      require(RM + "zk-delegation-token-node.split-index", "0");
    }
    if (conf.is("yarn.node-labels.enabled", true)) {
      require("yarn.node-labels.configuration-type", "centralized");
    }
  }

  private void require(String key, String usual) {
    if (conf.isSet(key) && !conf.text(key).equals(usual)) {
      found.accept(
          Finding.set(
              FindingType.REFUSED_SETTING,
              "A Hadoop 3 ResourceManager will not become active before the commit, as 2.7 cannot"
                  + " recover what "
                  + key
                  + " writes.",
              key,
              usual));
    }
  }

  private void keepOff(FindingType fault, String key, String problem) {
    if (conf.is(key, true)) {
      found.accept(Finding.set(fault, problem, key, false));
    }
  }
}
