package dev.crossfade.it.speed;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.AbstractMetric;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** A JVM with a NameNode, which collects the metrics as for a sink or for JMX. */
public interface MetricsReader {
  /** The CPU time of one collection from the sources that have old names. */
  double microsEach(int collections);

  List<String> names();

  /** Runs in that JVM. */
  final class InNameNode implements MetricsReader {
    private static final List<String> SOURCES = List.of("FSNamesystem", "NameNodeActivity");

    public InNameNode() throws Exception {
      Configuration conf = new HdfsConfiguration();
      // Formatting would leave the cache's metrics registered.
      conf.setBoolean("dfs.namenode.enable.retrycache", false);
      NameNode.format(conf);
      NameNode.createNameNode(new String[0], conf);
    }

    @Override
    public double microsEach(int collections) {
      ThreadMXBean threads = ManagementFactory.getThreadMXBean();
      long start = threads.getCurrentThreadCpuTime();
      for (int i = 0; i < collections; i++) {
        collect();
      }
      return (threads.getCurrentThreadCpuTime() - start) / 1e3 / collections;
    }

    @Override
    public List<String> names() {
      List<String> names = new ArrayList<>();
      for (MetricsRecord record : collect()) {
        for (AbstractMetric metric : record.metrics()) {
          names.add(metric.name());
        }
      }
      return names;
    }

    private static List<? extends MetricsRecord> collect() {
      MetricsCollectorImpl collector = new MetricsCollectorImpl();
      for (String source : SOURCES) {
        DefaultMetricsSystem.instance().getSource(source).getMetrics(collector, true);
      }
      return collector.getRecords();
    }
  }
}
