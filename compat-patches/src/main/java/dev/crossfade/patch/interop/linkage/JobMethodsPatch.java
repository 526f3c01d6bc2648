package dev.crossfade.patch.interop.linkage;

import static dev.crossfade.patch.common.OldJobs.restoring;

import com.google.common.base.Supplier;
import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Restored;
import dev.crossfade.patch.common.OldJobs;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.HashSet;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.metrics2.util.Quantile;
import org.apache.hadoop.util.JvmPauseMonitor;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.hadoop.yarn.api.records.timelineservice.FlowRunEntity;
import org.apache.hadoop.yarn.client.api.SharedCacheClient;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.ResourceCalculatorPlugin;
import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Code that was built for Hadoop 2 dies with {@code NoSuchMethodError} at these methods of
 * MapReduce's and YARN's APIs. This puts them back, with Hadoop 2's behaviour.
 */
final class JobMethodsPatch extends Patch {
  private static final String LISTENER = "service.LoggingStateChangeListener";

  JobMethodsPatch() {
    super(
        Declaration.interop("job-methods").since(ReleaseLine.V3_3),
        restoring("mapred.Counters", OfCounters.class),
        restoring("mapreduce.lib.partition.TotalOrderPartitioner", OfPartitioner.class),
        restoring("metrics2.lib.MutableQuantiles", OfQuantiles.class),
        Change.adding(LISTENER + "$ToCommonsLog", "interop.linkage.ToCommonsLog")
            .in(ProcessType.CONTAINER)
            .when(OldJobs.HADOOP_3)
            .when("org.apache.commons.logging.Log"),
        restoring(LISTENER, OfStateListener.class),
        restoring("util.JvmPauseMonitor", OfPauseMonitor.class),
        restoring("yarn.api.records.timelineservice.FlowRunEntity", OfFlowRun.class),
        restoring("yarn.client.api.AMRMClient", OfMasterClient.class),
        restoring("yarn.client.api.async.AMRMClientAsync", OfMasterClient.class),
        restoring("yarn.client.api.SharedCacheClient", OfSharedCache.class),
        restoring("yarn.client.api.YarnClient", OfYarnClient.class),
        restoring("yarn.util.AbstractLivelinessMonitor", OfLivelinessMonitor.class),
        restoring("yarn.util.ResourceCalculatorPlugin", OfCalculator.class),
        restoring("yarn.util.ResourceCalculatorProcessTree", OfProcessTree.class));
  }

  static final class OfCounters {
    @Restored.Instance
    static void log(Counters counters, Log log) {
      log.info("Counters: " + counters.countCounters());
      for (Counters.Group group : counters) {
        log.info("  " + group.getDisplayName());
        for (Counters.Counter counter : group) {
          log.info("    " + counter.getDisplayName() + "=" + counter.getValue());
        }
      }
    }
  }

  /** Hadoop 3.4 has it in capitals, which are not set yet. */
  static final class OfQuantiles {
    @Restored.Constant("quantiles")
    static Quantile[] quantiles() {
      return new Quantile[] {
        new Quantile(0.5, 0.05),
        new Quantile(0.75, 0.025),
        new Quantile(0.9, 0.01),
        new Quantile(0.95, 0.005),
        new Quantile(0.99, 0.001)
      };
    }
  }

  static final class OfStateListener {
    @Restored.Instance
    static void construct(Object listener, Log log) {
      construct(listener, ToCommonsLog.loggerOf(log));
    }

    @Restored.Own
    static native void construct(Object listener, Logger log);
  }

  /** A virtual call would come back here, through the bridge method of an old subclass. */
  static final class OfPartitioner {
    @Restored.Instance
    static int getPartition(
        Object partitioner, WritableComparable<?> key, Object value, int count) {
      return getPartition(partitioner, (Object) key, value, count);
    }

    @Restored.Own
    static native int getPartition(Object partitioner, Object key, Object value, int count);
  }

  /** It has become a service, which must be initialized before it starts. Hive calls this. */
  static final class OfPauseMonitor {
    @Restored.Instance
    static void construct(JvmPauseMonitor monitor, Configuration conf) {
      construct(monitor);
      monitor.init(conf);
    }

    @Restored.Own
    static native void construct(JvmPauseMonitor monitor);
  }

  /** Hadoop 3.5 returns a {@code Long}. */
  static final class OfFlowRun {
    @Restored.Instance
    static long getStartTime(FlowRunEntity run) {
      return run.getCreatedTime();
    }
  }

  /** Hadoop 3 takes the JDK's supplier in place of Guava's. */
  static final class OfMasterClient {
    private static final int DEFAULT_PAUSE_MS = 1000;

    @Restored.Instance
    static void waitFor(Object client, Supplier<Boolean> done) throws InterruptedException {
      poll(done, DEFAULT_PAUSE_MS);
    }

    @Restored.Instance
    static void waitFor(Object client, Supplier<Boolean> done, int pauseMs)
        throws InterruptedException {
      poll(done, pauseMs);
    }

    @Restored.Instance
    static void waitFor(Object client, Supplier<Boolean> done, int pauseMs, int logInterval)
        throws InterruptedException {
      poll(done, pauseMs);
    }

    static void poll(Supplier<Boolean> done, int pauseMs) throws InterruptedException {
      if (pauseMs < 0) {
        throw new IllegalArgumentException("checkEveryMillis is negative: " + pauseMs);
      }
      while (!done.get()) {
        Thread.sleep(pauseMs);
      }
    }
  }

  static final class OfSharedCache {
    @Restored.Instance
    static @Nullable Path use(SharedCacheClient cache, ApplicationId application, String key)
        throws YarnException {
      URL cached = cache.use(application, key);
      try {
        return cached == null ? null : cached.toPath();
      } catch (URISyntaxException e) {
        throw new YarnException(e);
      }
    }
  }

  static final class OfYarnClient {
    @Restored.Instance
    static Set<String> getClusterNodeLabels(YarnClient client) throws IOException, YarnException {
      Set<String> names = new HashSet<>();
      for (NodeLabel label : client.getClusterNodeLabels()) {
        names.add(label.getName());
      }
      return names;
    }
  }

  /** The two parameters became {@code long} in different releases. */
  static final class OfLivelinessMonitor {
    @Restored.Instance
    static void setExpireInterval(Object monitor, int milliseconds) {
      setExpireInterval(monitor, (long) milliseconds);
    }

    @Restored.Own
    static native void setExpireInterval(Object monitor, long milliseconds);

    @Restored.Instance
    static void setMonitorInterval(Object monitor, int milliseconds) {
      setMonitorInterval(monitor, (long) milliseconds);
    }

    @Restored.Own
    static native void setMonitorInterval(Object monitor, long milliseconds);
  }

  static final class OfCalculator {
    @Restored.Instance
    static float getCpuUsage(ResourceCalculatorPlugin calculator) {
      return calculator.getCpuUsagePercentage();
    }
  }

  static final class OfProcessTree {
    @Restored.Instance
    static long getCumulativeRssmem(ResourceCalculatorProcessTree tree) {
      return tree.getRssMemorySize();
    }

    @Restored.Instance
    static long getCumulativeRssmem(ResourceCalculatorProcessTree tree, int olderThanAge) {
      return tree.getRssMemorySize(olderThanAge);
    }

    @Restored.Instance
    static long getCumulativeVmem(ResourceCalculatorProcessTree tree) {
      return tree.getVirtualMemorySize();
    }

    @Restored.Instance
    static long getCumulativeVmem(ResourceCalculatorProcessTree tree, int olderThanAge) {
      return tree.getVirtualMemorySize(olderThanAge);
    }
  }
}
