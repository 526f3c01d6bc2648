package dev.crossfade.it.hdfs.history;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.namenode.FSEditLog;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.annotation.Metrics;
import org.apache.hadoop.metrics2.impl.MetricsSystemImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.util.MBeans;
import org.apache.hadoop.util.ShutdownHookManager;

/** A real NameNode that serves neither HTTP nor RPC. It is called as its RPC handlers call it. */
@Metrics(context = "dfs")
final class LoneNameNode extends NameNode {
  private static final Configuration DEFAULTS = defaults();

  private LoneNameNode(Configuration conf) throws IOException {
    super(conf);
  }

  /** Opening the keys starts a process, and only writes need them. */
  static LoneNameNode start(Path storage, boolean withKeys) throws IOException {
    Configuration conf = settingsFor(storage);
    if (!withKeys) {
      conf.set("dfs.encryption.key.provider.uri", "");
      conf.set("hadoop.security.key.provider.path", "");
    }
    // Each thread reuses its edits, so one that has replayed would log fields of what it read.
    FutureTask<LoneNameNode> start = new FutureTask<>(() -> new LoneNameNode(conf));
    new Thread(start).start();
    try {
      return start.get();
    } catch (ExecutionException | InterruptedException e) {
      throw new IOException(e.getCause());
    }
  }

  static void format(Path storage) throws IOException {
    format(settingsFor(storage));
  }

  private static Configuration settingsFor(Path storage) {
    // Parses the default files here, so that no copy does.
    DEFAULTS.size();
    Configuration conf = new HdfsConfiguration(DEFAULTS);
    conf.set("dfs.namenode.name.dir", storage.toUri().toString());
    return conf;
  }

  private static Configuration defaults() {
    Configuration conf = new HdfsConfiguration();
    conf.set("fs.defaultFS", "hdfs://localhost:0");
    conf.set("dfs.namenode.rpc-address", "localhost:0");
    conf.set("dfs.namenode.edits.dir", "${dfs.namenode.name.dir}");
    conf.setInt("dfs.namenode.fs-limits.min-block-size", 0);
    conf.setInt("dfs.namenode.safemode.threshold-pct", 1);
    conf.setInt("dfs.namenode.safemode.extension", 0);
    conf.setInt("dfs.namenode.resource.du.reserved", 0);
    conf.setBoolean("dfs.namenode.acls.enabled", true);
    conf.setBoolean("dfs.namenode.delegation.token.always-use", true);
    conf.set("dfs.storage.policy.satisfier.mode", "external");
    conf.setBoolean("dfs.namenode.edits.asynclogging", false);
    conf.setBoolean("dfs.namenode.top.enabled", false);
    conf.setBoolean("dfs.namenode.replication.considerLoad", false);
    conf.setInt("dfs.namenode.quota.init-threads", 1);
    conf.setBoolean("dfs.client.block.write.replace-datanode-on-failure.enable", true);
    conf.set("dfs.namenode.reencrypt.sleep.interval", "10ms");
    return conf;
  }

  @Override
  protected void initialize(Configuration conf) throws IOException {
    AnyRelease.call(this, "initMetrics", conf, getRole());
    try {
      loadNamesystem(conf);
      field(NameNode.class, "rpcServer").set(this, createRpcServer(conf));
      // It would start `df` for a local directory, and has opened the edits by now.
      conf.set("dfs.namenode.edits.dir", "none:/");
      AnyRelease.call(
          namesystem, "startCommonServices", conf, field(NameNode.class, "haContext").get(this));
    } catch (ReflectiveOperationException | RuntimeException e) {
      // 2.7 can throw with its read lock held, and would then never stop.
      while (namesystem != null && namesystem.getReadHoldCount() > 0) {
        namesystem.readUnlock();
      }
      // Only after an IOException does a NameNode clean up.
      throw new IOException(e);
    }
  }

  /** Also lets go of what would outlast each NameNode of this JVM. */
  @Override
  public void stop() {
    super.stop();
    DefaultMetricsSystem.shutdown();
    DefaultMetricsSystem.setInstance(new MetricsSystemImpl());
    try {
      ((Set<?>) field(ShutdownHookManager.class, "hooks").get(ShutdownHookManager.get())).clear();
      ((ThreadLocal<?>) field(FSEditLog.class, "myTransactionId").get(null)).remove();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    for (ObjectName bean : beans.queryNames(null, null)) {
      if (bean.getDomain().equals("Hadoop")) {
        MBeans.unregister(bean);
      }
    }
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
