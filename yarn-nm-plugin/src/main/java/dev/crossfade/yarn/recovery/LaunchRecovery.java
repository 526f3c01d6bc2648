package dev.crossfade.yarn.recovery;

import static java.util.Objects.requireNonNull;
import static org.apache.hadoop.yarn.server.nodemanager.containermanager.localizer.ResourceLocalizationService.NM_PRIVATE_DIR;

import dev.crossfade.yarn.node.NodeManagerServices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainersLauncher;
import org.jspecify.annotations.Nullable;

/**
 * An executor's part in a restart. Hadoop records a container as launched before it forks, and
 * after a restart takes one with no pid file for lost. Here each launch has a {@link LaunchClaim},
 * so the next start can launch such a container again, and an orderly stop records no more than a
 * crash does. With recovery off, it does nothing.
 */
public final class LaunchRecovery {
  /** A process writes its pid file at once, unless it has died with the machine. */
  private static final Duration PID_FILE_TIMEOUT = Duration.ofSeconds(10);

  /** Takes the claim as {@code container-executor} does, and runs Hadoop's script in this shell. */
  private static final String CLAIM_THEN_RUN = "set -C; true >\"$1\" || exit; set +C; . \"$0\"";

  private final Map<ContainerId, LaunchClaim> claims = new ConcurrentHashMap<>();
  private final Set<String> revoked = ConcurrentHashMap.newKeySet();
  private volatile @Nullable NodeManagerInternals node;

  /**
   * Waits for the launcher of the NodeManager with this configuration. That is initialized after
   * the state store and the disks, and before any container is recovered.
   */
  public void install(Configuration conf) {
    if (!conf.getBoolean(YarnConfiguration.NM_RECOVERY_ENABLED, false)) {
      return;
    }
    NodeManagerServices.whenInitialized(
        ContainersLauncher.class, conf, launcher -> recover(new NodeManagerInternals(launcher)));
  }

  private void recover(NodeManagerInternals started) {
    node = started;
    try {
      revoked.addAll(
          new InterruptedLaunches(started::markNotLaunched, PID_FILE_TIMEOUT)
              .revokeIn(started.context.getLocalDirsHandler().getLocalDirsForRead()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The container of a launch, if a restart would recover it. */
  public Optional<Container> recoverable(String containerId) {
    return Optional.ofNullable(node)
        .map(known -> known.context.getContainers().get(ContainerId.fromString(containerId)));
  }

  /** Tells, once, that a former launch of this container may have left things behind. */
  public boolean takeRevoked(Container container) {
    return revoked.remove(container.getContainerId().toString());
  }

  /** Gives a launch its claim. This must precede the record that the container was launched. */
  public void prepare(Container container) throws IOException {
    ContainerId id = container.getContainerId();
    String pidFile =
        String.format(
            "%s/%s/%s/%s",
            NM_PRIVATE_DIR,
            id.getApplicationAttemptId().getApplicationId(),
            id,
            LaunchClaim.newPidFile());
    // This creates the directory, which Hadoop deletes with the container's other private files.
    Path allocated =
        requireNonNull(node).context.getLocalDirsHandler().getLocalPathForWrite(pidFile);
    claims.put(id, new LaunchClaim(local(allocated.getParent())));
  }

  /** Where the process is to write its pid, in place of the file that Hadoop has chosen. */
  public Path activate(ContainerId id, Path stockPidFile) {
    LaunchClaim claim = claims.remove(id);
    if (claim == null) {
      return stockPidFile;
    }
    try {
      claim.linkFrom(local(stockPidFile));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot link the pid file of " + id, e);
    }
    return new Path(claim.pidFile().toString());
  }

  /**
   * Makes the default executor's {@code bash SCRIPT} take the claim first. The claim is named in
   * the command, because a later launch writes its scripts under the same names.
   */
  public static String[] claiming(String[] command, Path pidFile) {
    java.nio.file.Path directory = local(pidFile.getParent());
    if (!LaunchClaim.isClaim(directory)) {
      return command;
    }
    List<String> words = new ArrayList<>(Arrays.asList(command));
    String script = words.remove(words.size() - 1);
    String claim = new LaunchClaim(directory).temporaryPidFile().toString();
    Collections.addAll(words, "-c", CLAIM_THEN_RUN, script, claim);
    return words.toArray(new String[0]);
  }

  /**
   * Hadoop deactivates a container just before it records the exit code. During a stop that code
   * may be the stop's own doing, so this throws, and the next start reads the truth from the disk.
   */
  public void deactivate(ContainerId id) {
    claims.remove(id);
    NodeManagerInternals current = node;
    if (current != null && current.hasStoppedHandlingContainers()) {
      throw new CancellationException(id + " is left to the NodeManager's next start");
    }
  }

  private static java.nio.file.Path local(Path path) {
    return Paths.get(path.toUri().getPath());
  }
}
