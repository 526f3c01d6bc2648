package dev.crossfade.selector.state;

import org.apache.hadoop.conf.Configuration;

/**
 * Makes Hadoop's clients give up on a call in seconds. Their defaults wait minutes, or for ever.
 */
public final class ClientTimeouts {
  private ClientTimeouts() {}

  /** A copy of the configuration for callers that keep their own deadline. */
  public static Configuration shorten(Configuration conf) {
    Configuration own = new Configuration(conf);
    // Without pings, the ping interval becomes the time limit of a call, on 2.7 too.
    own.setBoolean("ipc.client.ping", false);
    own.setInt("ipc.ping.interval", 15_000);
    own.setInt("ipc.client.rpc-timeout.ms", 15_000);
    own.setInt("ipc.client.connect.timeout", 5_000);
    own.setInt("ipc.client.connect.max.retries", 1);
    own.setInt("ipc.client.connect.max.retries.on.timeouts", 1);
    own.setBoolean("dfs.client.retry.policy.enabled", false);
    own.setInt("hadoop.security.kms.client.timeout", 15);
    // Enough to try each of several NameNodes or ResourceManagers.
    own.setInt("dfs.client.failover.max.attempts", 6);
    own.setInt("yarn.client.failover-max-attempts", 6);
    own.setInt("dfs.client.retry.max.attempts", 2);
    own.setInt("dfs.client.failover.sleep.base.millis", 100);
    own.setInt("dfs.client.failover.sleep.max.millis", 500);
    own.setInt("yarn.client.failover-sleep-base-ms", 100);
    own.setInt("yarn.client.failover-sleep-max-ms", 500);
    own.setInt("yarn.resourcemanager.connect.max-wait.ms", 1_000);
    own.setInt("yarn.resourcemanager.connect.retry-interval.ms", 500);
    return own;
  }
}
