package dev.crossfade.yarn.recovery;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.apache.hadoop.yarn.server.nodemanager.containermanager.localizer.ResourceLocalizationService.NM_PRIVATE_DIR;

import dev.crossfade.yarn.recovery.LaunchClaim.State;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the launches that the last stop cut short, before the NodeManager recovers its containers.
 * A container is launched again only on the proof of a revoked claim. A missing pid file proves
 * nothing, as it may be on a disk that has failed.
 */
final class InterruptedLaunches {
  private static final Logger LOG = LoggerFactory.getLogger(InterruptedLaunches.class);
  private static final long POLL_MILLIS = 10;

  private final Consumer<String> markNotLaunched;
  private final long deadline;

  /**
   * Prepares one search.
   *
   * @param markNotLaunched removes the state store's record that a container was launched
   * @param timeout how long to wait, in all, for processes that are writing their pid files
   */
  InterruptedLaunches(Consumer<String> markNotLaunched, Duration timeout) {
    this.markNotLaunched = markNotLaunched;
    this.deadline = System.nanoTime() + timeout.toNanos();
  }

  /** Returns the containers with a launch that was revoked, now or at an earlier start. */
  Set<String> revokeIn(List<String> localDirs) throws InterruptedException {
    Set<String> revoked = new HashSet<>();
    for (Map.Entry<String, List<Path>> container : privateDirs(localDirs).entrySet()) {
      try {
        if (revoke(container.getKey(), container.getValue())) {
          revoked.add(container.getKey());
        }
      } catch (IOException e) {
        LOG.warn("Cannot tell whether {} has started", container.getKey(), e);
      }
    }
    return revoked;
  }

  /** Each container has one on several disks. */
  private static Map<String, List<Path>> privateDirs(List<String> localDirs) {
    return localDirs.stream()
        .map(localDir -> Paths.get(localDir, NM_PRIVATE_DIR))
        .flatMap(InterruptedLaunches::children)
        .flatMap(InterruptedLaunches::children)
        .collect(groupingBy(directory -> String.valueOf(directory.getFileName())));
  }

  /** None for a file, or for a directory that the deletion service has just removed. */
  private static Stream<Path> children(Path directory) {
    File[] children = directory.toFile().listFiles();
    return children == null ? Stream.empty() : Stream.of(children).map(File::toPath);
  }

  private boolean revoke(String container, List<Path> privateDirs)
      throws IOException, InterruptedException {
    // Hadoop's own retry of a failed container writes this file, and takes no claim.
    if (privateDirs.stream().anyMatch(dir -> Files.exists(dir.resolve(container + ".pid")))) {
      return false;
    }
    List<Path> files =
        privateDirs.stream().flatMap(InterruptedLaunches::children).collect(toList());
    List<LaunchClaim> claims =
        files.stream().filter(LaunchClaim::isClaim).map(LaunchClaim::new).collect(toList());
    if (claims.isEmpty()) {
      return files.stream().anyMatch(LaunchClaim::isDiscardedClaim);
    }
    for (LaunchClaim claim : claims) {
      if (revokeOrAwaitStart(claim) != State.REVOKED) {
        return false;
      }
    }
    // In this order, so that the proof outlives the record if this start is cut short too.
    markNotLaunched.accept(container);
    for (LaunchClaim claim : claims) {
      claim.discard();
    }
    LOG.info("Revoked the launch of {}, which had not started when the node stopped", container);
    return true;
  }

  private State revokeOrAwaitStart(LaunchClaim claim) throws IOException, InterruptedException {
    State state = claim.tryToRevoke();
    while (state == State.STARTING && System.nanoTime() - deadline < 0) {
      Thread.sleep(POLL_MILLIS);
      state = claim.tryToRevoke();
    }
    return state;
  }
}
