package dev.crossfade.it.mini;

import dev.crossfade.it.support.LauncherContract;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.AbstractMetric;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.junit.jupiter.api.AfterAll;

/**
 * The launcher's contract in a MiniYARNCluster. It runs on 2.7.3, and in the extended profile also
 * on 3.3.6.
 */
class MiniClusterIT extends LauncherContract {
  private MiniYARNCluster cluster;

  @Override
  protected String nodeVersion() {
    return VersionInfo.getVersion();
  }

  @Override
  protected Configuration startCluster(Map<String, String> settings) throws IOException {
    cluster = MiniClusters.start(sandbox, settings);
    return cluster.getConfig();
  }

  @Override
  protected long metric(String sourceName, String name) {
    MetricsSource source = DefaultMetricsSystem.instance().getSource(sourceName);
    MetricsCollectorImpl collector = new MetricsCollectorImpl();
    source.getMetrics(collector, true);
    MetricsRecord record = collector.getRecords().get(0);
    for (AbstractMetric metric : record.metrics()) {
      if (metric.name().equals(name)) {
        return metric.value().longValue();
      }
    }
    throw new AssertionError(sourceName + " has no " + name);
  }

  @AfterAll
  @Override
  protected void stop() throws Exception {
    cluster.stop();
    super.stop();
  }
}
