package dev.crossfade.yarn.launch;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState;

/**
 * A container that is about to start. Its identity comes from the NodeManager's record, and never
 * from what the job has set.
 */
public final class PendingLaunch {
  public final Container container;

  /** The NodeManager's own map. Its values are text for the inside of a shell's double quotes. */
  public final Map<String, String> environment;

  /** This node's copy of each shipped resource, with the names of its links. */
  public final Map<Path, List<String>> localFiles;

  private final Map<String, Path> localFileByLink = new HashMap<>();
  public final List<String> command;
  public final String logDir;
  public final ContainerIsolation isolation;

  public PendingLaunch(
      Container container,
      Map<String, String> environment,
      Map<Path, List<String>> localFiles,
      List<String> command,
      String logDir,
      ContainerIsolation isolation) {
    this.container = container;
    this.environment = environment;
    this.localFiles = localFiles;
    this.command = command;
    this.logDir = logDir;
    this.isolation = isolation;
    localFiles.forEach((file, links) -> links.forEach(link -> localFileByLink.put(link, file)));
  }

  /** A copy that another thread may read while the launch goes on. */
  public PendingLaunch snapshot() {
    return new PendingLaunch(
        container,
        new HashMap<>(environment),
        new HashMap<>(localFiles),
        command,
        logDir,
        isolation);
  }

  public ApplicationId application() {
    return container.getContainerId().getApplicationAttemptId().getApplicationId();
  }

  public int attempt() {
    return container.getContainerId().getApplicationAttemptId().getAttemptId();
  }

  public String user() {
    return container.getUser();
  }

  public Credentials credentials() {
    return container.getCredentials();
  }

  public boolean holdsAmRmToken() {
    return holdsAmRmToken(container);
  }

  /** Identifies an ApplicationMaster. Container types are missing or wrong next to Hadoop 2.7. */
  public static boolean holdsAmRmToken(Container container) {
    return container.getCredentials().getAllTokens().stream()
        .anyMatch(token -> AMRMTokenIdentifier.KIND_NAME.equals(token.getKind()));
  }

  public boolean isBeingKilled() {
    return container.getContainerState() == ContainerState.KILLING;
  }

  /** What the job ships, by the name of its link in the working directory. */
  public Map<String, LocalResource> resources() {
    return container.getLaunchContext().getLocalResources();
  }

  /** This node's copy of one resource, if the NodeManager may read it. */
  public Optional<File> readableCopy(String link) {
    boolean readable =
        isolation == ContainerIsolation.NONE
            || requireNonNull(resources().get(link)).getVisibility()
                == LocalResourceVisibility.PUBLIC;
    return Optional.ofNullable(localFileByLink.get(link))
        .filter(path -> readable)
        .map(path -> new File(path.toUri().getPath()));
  }
}
