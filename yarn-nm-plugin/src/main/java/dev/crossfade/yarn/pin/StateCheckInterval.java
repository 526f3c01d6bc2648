package dev.crossfade.yarn.pin;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How often each node looks at the state directory. The period grows with the cluster, so that the
 * NameNode's load does not.
 */
public final class StateCheckInterval {
  public static final Duration SHORTEST = Duration.ofSeconds(5);
  private static final Duration LONGEST = Duration.ofMinutes(1);
  private static final int NODES_PER_SECOND = 50;

  private final ClusterClients clients;
  private volatile @Nullable Duration period;
  private volatile long askedAt;

  public StateCheckInterval(ClusterClients clients) {
    this.clients = clients;
  }

  /**
   * Asks the ResourceManager for the cluster's size, about once a minute while it is allowed to.
   */
  Duration get() throws IOException {
    Duration known = period;
    if (known != null
        && System.nanoTime() - askedAt < LONGEST.toNanos()
        && !clients.resourceManager().wasUnauthorized()) {
      return known;
    }
    try {
      known = of(clients.resourceManager().activeNodes());
    } catch (IOException e) {
      if (known == null) {
        throw e;
      }
    }
    askedAt = System.nanoTime();
    period = known;
    return known;
  }

  static Duration of(int nodes) {
    long seconds = Math.min(nodes / NODES_PER_SECOND, LONGEST.getSeconds());
    return Duration.ofSeconds(Math.max(seconds, SHORTEST.getSeconds()));
  }

  /**
   * Whether every running node has had time to write its pins, since this many milliseconds ago.
   */
  boolean isSettledAfter(long millis) throws IOException {
    return millis >= 2 * LONGEST.toMillis() || millis >= 2 * get().toMillis();
  }
}
