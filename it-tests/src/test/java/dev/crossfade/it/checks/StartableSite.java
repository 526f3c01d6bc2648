package dev.crossfade.it.checks;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.crossfade.it.support.Hadoops;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** A correct HA site whose daemons can start, with the hosts and directories of a real one. */
abstract class StartableSite extends CorrectSite {
  static final Path ENV_SCRIPT = Hadoops.DISTRIBUTION.resolve("libexec/crossfade-env.sh");

  @BeforeAll
  static void requireNamespaces() throws Exception {
    assumeTrue(
        new ProcessBuilder("unshare", "-rmnpf", "--mount-proc", "true").start().waitFor() == 0,
        "This machine allows no namespaces");
  }

  @BeforeEach
  void completeTheSite() throws IOException {
    properties.put(
        "dfs.namenode.shared.edits.dir", "qjournal://jn1.example:8485;jn2.example:8485/main");
    set(
        """
        hadoop.tmp.dir=DATA/tmp
        dfs.namenode.name.dir.main.a=DATA/name
        dfs.datanode.data.dir=[SSD]DATA/1,DATA/2
        dfs.datanode.failed.volumes.tolerated=1
        dfs.namenode.rpc-address.main.a=nn1.example:8020
        dfs.namenode.rpc-address.main.b=nn2.example:8020
        dfs.namenode.http-address.main.a=nn1.example:50070
        dfs.namenode.http-address.main.b=nn2.example:50070
        dfs.ha.automatic-failover.enabled=true
        dfs.client.failover.proxy.provider.main=org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider
        yarn.resourcemanager.cluster-id=main
        yarn.resourcemanager.ha.rm-ids=a,b
        yarn.resourcemanager.hostname.a=rm1.example
        yarn.resourcemanager.hostname.b=rm2.example
        yarn.resourcemanager.zk-address=zk1.example:2181
        yarn.resourcemanager.scheduler.class=org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler
        yarn.nodemanager.recovery.dir=DATA/recovery
        """
            .replace("DATA", Files.createDirectory(data()).toString()));
    Files.writeString(conf.resolve("fair-scheduler.xml"), "<allocations/>");
    Files.writeString(conf.resolve("hadoop-env.sh"), "");
    Files.writeString(conf.resolve("yarn-env.sh"), "");
    addPlugin();
  }

  /** Where the site's daemons keep their storage. */
  Path data() {
    return directory.resolve("data");
  }

  void addPlugin() throws IOException {
    append("yarn-env.sh", "YARN_USER_CLASSPATH=" + Hadoops.PLUGIN_JAR);
    SiteFiles.addLevelDb(conf);
  }

  void sourceCrossfadesScript() throws IOException {
    for (String program : new String[] {"hadoop", "yarn", "mapred"}) {
      append(program + "-env.sh", ". " + ENV_SCRIPT);
    }
  }
}
