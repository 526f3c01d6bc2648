package dev.crossfade.yarn.pin;

import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.hadoop.conf.Configuration;

/**
 * Configurations under which an HDFS client shares no KMS client with any other. Hadoop caches one
 * for each named client context of the JVM, and that one keeps the user, or the cookie, of its
 * first caller. So each reader gets a context to itself, which caches nothing. Hadoop never frees a
 * context, so they are used again.
 */
final class JobClientConfigurations {
  private final Configuration base;
  private final Deque<Configuration> idle = new ConcurrentLinkedDeque<>();

  JobClientConfigurations(Configuration base) {
    this.base = base;
  }

  Configuration take() {
    Configuration conf = idle.poll();
    if (conf == null) {
      conf = new Configuration(base);
      conf.set("dfs.client.context", "crossfade-" + UUID.randomUUID());
      conf.setLong("dfs.client.key.provider.cache.expiry", 0);
    }
    return conf;
  }

  void giveBack(Configuration conf) {
    idle.push(conf);
  }
}
