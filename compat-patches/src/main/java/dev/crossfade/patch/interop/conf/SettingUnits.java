package dev.crossfade.patch.interop.conf;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The unit that Hadoop 2 means by a plain number, for each key that has a suffix in Hadoop 3. */
final class SettingUnits {
  private SettingUnits() {}

  static boolean has(String key) {
    return timeUnitOf(key) != null || isSize(key);
  }

  /** A time is rounded up, because zero often turns a feature off. */
  static long read(Configuration conf, String key, long limit) {
    String text = conf.getTrimmed(key);
    // Hadoop 2 has both parsers, but the one for times knows lower case only.
    Configuration scratch = new Configuration(false);
    scratch.set("value", text.toLowerCase(Locale.ROOT));
    TimeUnit unit = timeUnitOf(key);
    long value;
    try {
      if (unit == null) {
        value = scratch.getLongBytes("value", 0);
      } else {
        value = scratch.getTimeDuration("value", 0, unit);
        if (unit.toNanos(value) < scratch.getTimeDuration("value", 0, TimeUnit.NANOSECONDS)) {
          value++;
        }
      }
    } catch (IllegalArgumentException e) {
      throw new NumberFormatException(key + ": '" + text + "' is not a number with a known unit");
    }
    if (value > limit || value < -limit) {
      throw new NumberFormatException(key + ": '" + text + "' is too large for Hadoop 2");
    }
    return value;
  }

  private static @Nullable TimeUnit timeUnitOf(String key) {
    switch (key) {
      case "dfs.blockreport.initialDelay":
      case "dfs.client.datanode-restart.timeout":
      case "dfs.datanode.bp-ready.timeout":
      case "dfs.datanode.directoryscan.interval":
      case "dfs.datanode.lifeline.interval.seconds":
      case "dfs.ha.log-roll.period":
      case "dfs.ha.tail-edits.period":
      case "dfs.heartbeat.interval":
      case "dfs.namenode.checkpoint.check.period":
      case "dfs.namenode.checkpoint.period":
      case "dfs.namenode.decommission.interval":
      case "dfs.namenode.replication.interval":
      case "fs.s3a.multipart.purge.age":
      case "fs.s3a.threads.keepalivetime":
        return TimeUnit.SECONDS;
      case "dfs.client.server-defaults.validity.period.ms":
      case "dfs.namenode.safemode.extension":
      case "fs.s3a.connection.establish.timeout":
      case "fs.s3a.connection.timeout":
      case "yarn.am.liveness-monitor.expiry-interval-ms":
        return TimeUnit.MILLISECONDS;
      default:
        return null;
    }
  }

  private static boolean isSize(String key) {
    switch (key) {
      case "dfs.client.cache.readahead":
      case "dfs.datanode.available-space-volume-choosing-policy.balanced-space-threshold":
      case "dfs.datanode.balance.bandwidthPerSec":
      case "dfs.datanode.max.locked.memory":
      case "dfs.image.transfer-bootstrap-standby.bandwidthPerSec":
      case "dfs.image.transfer.bandwidthPerSec":
      case "dfs.image.transfer.chunksize":
      case "dfs.namenode.fs-limits.max-component-length":
      case "dfs.namenode.fs-limits.max-xattr-size":
      case "dfs.namenode.fs-limits.min-block-size":
      case "dfs.namenode.resource.du.reserved":
      case "fs.s3a.block.size":
      case "fs.s3a.multipart.size":
      case "fs.s3a.multipart.threshold":
        return true;
      default:
        return false;
    }
  }
}
