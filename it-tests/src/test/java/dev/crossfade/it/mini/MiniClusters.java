package dev.crossfade.it.mini;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** Starts the MiniYARNCluster of whichever Hadoop is on this JVM's class path. */
final class MiniClusters {
  private MiniClusters() {}

  /** One NodeManager with the given settings, over the HDFS of a sandbox. */
  static MiniYARNCluster start(Sandbox sandbox, Map<String, String> settings) throws IOException {
    Distribution hadoop = Hadoops.release(VersionInfo.getVersion());
    sandbox.add(Role.NAME_NODE, hadoop);
    sandbox.add(Role.DATA_NODE, hadoop);
    sandbox.start();

    Configuration conf = WordCountRun.confOf(sandbox);
    settings.forEach(conf::set);
    conf.set(YarnConfiguration.NM_AUX_SERVICES, "crossfade");
    conf.setBoolean(YarnConfiguration.NM_RECOVERY_ENABLED, false);
    conf.setBoolean(YarnConfiguration.RECOVERY_ENABLED, false);
    conf.setBoolean(YarnConfiguration.YARN_MINICLUSTER_FIXED_PORTS, true);
    conf.set(YarnConfiguration.NM_LOCALIZER_ADDRESS, "localhost:0");
    conf.setInt(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 100);
    MiniYARNCluster cluster = new MiniYARNCluster("mini", 1, 1, 1);
    cluster.init(conf);
    cluster.start();
    return cluster;
  }
}
