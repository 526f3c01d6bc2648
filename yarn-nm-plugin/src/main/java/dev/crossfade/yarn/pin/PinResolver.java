package dev.crossfade.yarn.pin;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.state.Pin;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.yarn.launch.Launcher;
import dev.crossfade.yarn.launch.PendingLaunch;
import dev.crossfade.yarn.node.NodeMetrics;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the runtime of a launch's application, from its pin. If it has none, one is written first.
 */
public final class PinResolver {
  private static final Logger LOG = LoggerFactory.getLogger(PinResolver.class);
  private static final long FIRST_PAUSE_MILLIS = 250;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;

  private final LocalPinCache known;
  private final StateDirectoryClient directory;
  private final PinCreator creator;
  private final Duration timeout;
  private final NodeMetrics metrics;

  /** Containers of one application arrive together. One asks the cluster, and the others wait. */
  private final LoadingCache<ApplicationId, Lock> locks =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .weakValues()
          .build(application -> new ReentrantLock());

  /** Why the container that holds the lock waits, for those behind it to report. */
  private final Cache<Lock, String> delayReasons =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  public PinResolver(
      LocalPinCache known,
      StateDirectoryClient directory,
      PinCreator creator,
      Duration timeout,
      NodeMetrics metrics) {
    this.known = known;
    this.directory = directory;
    this.creator = creator;
    this.timeout = timeout;
    this.metrics = metrics;
  }

  /**
   * Returns the pinned decision, waiting out a failover or safe mode if it must.
   *
   * @return empty if the container was killed meanwhile
   * @throws CrossfadeException if the runtime cannot be known
   */
  public Optional<Decision> decisionFor(PendingLaunch launch) throws InterruptedIOException {
    Optional<Pin> pin = known.find(launch.application());
    try {
      return (pin.isPresent() ? pin : resolveUnderLock(launch)).map(Pin::decision);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(
          Launcher.MESSAGE_PREFIX + "the NodeManager stopped during the launch");
    }
  }

  /** The decision for an application that has had a container here. It asks no other daemon. */
  public Optional<Decision> knownDecisionFor(ApplicationId application) {
    return known.find(application).map(Pin::decision);
  }

  private Optional<Pin> resolveUnderLock(PendingLaunch launch) throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    Lock lock = requireNonNull(locks.get(launch.application()));
    while (!lock.tryLock(FIRST_PAUSE_MILLIS, TimeUnit.MILLISECONDS)) {
      if (launch.isBeingKilled()) {
        return Optional.empty();
      }
      if (System.nanoTime() - deadline > 0) {
        throw timedOut(
            requireNonNull(
                delayReasons.get(
                    lock,
                    none ->
                        "Another of its containers on this node is still waiting for HDFS or the"
                            + " ResourceManager to answer")));
      }
    }
    try {
      Optional<Pin> pin = known.find(launch.application());
      return pin.isPresent() ? pin : retryUntilDeadline(launch, lock, deadline);
    } finally {
      lock.unlock();
    }
  }

  private Optional<Pin> retryUntilDeadline(PendingLaunch launch, Lock lock, long deadline)
      throws InterruptedException {
    for (long pause = FIRST_PAUSE_MILLIS;
        !launch.isBeingKilled();
        pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      try {
        return Optional.of(findOrDecide(launch));
      } catch (IOException | IllegalArgumentException e) {
        // Hadoop reports a host name that does not resolve as an illegal argument.
        String cause = LaunchDelayException.explain(e);
        delayReasons.put(lock, cause);
        long left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
        if (left <= 0) {
          throw timedOut(cause);
        }
        LOG.warn("Waiting to learn the runtime of {}: {}", launch.application(), cause);
        // The jitter keeps a cluster's nodes from returning to the NameNode all at once.
        Thread.sleep(Math.min(left, ThreadLocalRandom.current().nextLong(pause / 2, pause)));
      }
    }
    return Optional.empty();
  }

  private Pin findOrDecide(PendingLaunch launch) throws IOException {
    long generation = directory.generation();
    Optional<Pin> existing =
        directory.call(
            state -> {
              metrics.pinLookups.incr();
              return new PinStore(state).find(launch.application());
            });
    if (!existing.isPresent()) {
      return creator.decideAndPin(launch);
    }
    known.remember(launch.application(), existing.get(), generation);
    return existing.get();
  }

  private CrossfadeException timedOut(String cause) {
    return new CrossfadeException(
        String.format(
            "its runtime is still unknown after %d s (%s). %s",
            TimeUnit.MILLISECONDS.toSeconds(timeout.toMillis()), Names.LAUNCH_TIMEOUT, cause));
  }
}
