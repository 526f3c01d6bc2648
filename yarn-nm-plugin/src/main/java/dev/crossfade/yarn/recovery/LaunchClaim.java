package dev.crossfade.yarn.recovery;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.UUID;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainerLaunch;

/**
 * The directory of one launch, which decides between that launch's process and a restarted
 * NodeManager. Whichever first creates the pid file's temporary name wins. Hadoop's {@code
 * container-executor} does so before all else, and gives up if it cannot.
 *
 * <p>No two launches share a directory, so a process that has lost can harm no later launch.
 */
final class LaunchClaim {
  private static final String PREFIX = "crossfade-launch-v1-";
  private static final String DISCARDED = "discarded-";
  private static final String PID_FILE = "pid";

  /** Who has the claim. */
  enum State {
    /** The process, and it has written its pid file. */
    STARTED,
    /** The process, and it is about to write its pid file. */
    STARTING,
    /** The NodeManager. The process has not run the container, and never will. */
    REVOKED
  }

  private final Path directory;

  LaunchClaim(Path directory) {
    this.directory = directory;
  }

  /** A pid file for a new launch, relative to the container's private directory. */
  static String newPidFile() {
    return PREFIX + UUID.randomUUID() + "/" + PID_FILE;
  }

  static boolean isClaim(Path path) {
    return String.valueOf(path.getFileName()).startsWith(PREFIX);
  }

  static boolean isDiscardedClaim(Path path) {
    return String.valueOf(path.getFileName()).startsWith(DISCARDED + PREFIX);
  }

  Path pidFile() {
    return directory.resolve(PID_FILE);
  }

  Path temporaryPidFile() {
    return directory.resolve(PID_FILE + ".tmp");
  }

  /** Lets any NodeManager, with or without Crossfade, find the pid and the exit code. */
  void linkFrom(Path stockPidFile) throws IOException {
    link(exitCodeFileOf(stockPidFile), exitCodeFileOf(pidFile()));
    link(stockPidFile, pidFile());
  }

  private static Path exitCodeFileOf(Path pidFile) {
    return Paths.get(ContainerLaunch.getExitCodeFile(pidFile.toString()));
  }

  private static void link(Path link, Path target) throws IOException {
    Files.deleteIfExists(link);
    Files.createSymbolicLink(link, target);
  }

  /** Takes the claim, unless the process has. It may be repeated. */
  State tryToRevoke() throws IOException {
    if (Files.exists(pidFile())) {
      return State.STARTED;
    }
    try {
      // A directory, which a process never creates, so that the next start knows who did.
      Files.createDirectory(temporaryPidFile());
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(temporaryPidFile())) {
        return State.STARTING;
      }
    }
    // The process frees the name when it renames its file.
    return Files.notExists(pidFile()) ? State.REVOKED : State.STARTED;
  }

  /** Keeps a revoked claim from being taken for that of the container's next launch. */
  void discard() throws IOException {
    Files.move(directory, directory.resolveSibling(DISCARDED + directory.getFileName()));
  }
}
