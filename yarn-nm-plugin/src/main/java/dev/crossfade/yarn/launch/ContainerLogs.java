package dev.crossfade.yarn.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.crossfade.selector.record.FailureCause;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.apache.hadoop.io.SecureIOUtils;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The logs of a container that has died. MapReduce and Tez write their last error only to {@code
 * syslog}, and Spark may log to {@code stdout}. A NodeManager quotes neither, and Hadoop 2.7's does
 * not quote {@code stderr}.
 */
final class ContainerLogs {
  private static final Logger LOG = LoggerFactory.getLogger(ContainerLogs.class);

  /** Its own log comes first, as processes that it has started may share the others. */
  private static final String[] GLOBS = {"syslog*", "{*stderr*,*.err}", "*stdout*"};

  private static final int FILES_PER_GLOB = 8;
  private static final int TAIL_BYTES = 256 * 1024;

  private final Container container;
  private final Context node;
  private final boolean belongToUser;

  ContainerLogs(Container container, Context node, boolean belongToUser) {
    this.container = container;
    this.node = node;
    this.belongToUser = belongToUser;
  }

  Optional<String> fatalError() {
    try {
      for (Path log : files()) {
        Optional<String> error = FailureCause.fatalErrorIn(tailOf(log));
        if (error.isPresent()) {
          return error;
        }
      }
    } catch (IOException | DirectoryIteratorException | LinkageError e) {
      // With Kerberos, SecureIOUtils does not load without libhadoop.
      LOG.warn("Cannot read the logs of {}: {}", container.getContainerId(), e.toString());
    }
    return Optional.empty();
  }

  private List<Path> files() throws IOException {
    ContainerId id = container.getContainerId();
    String application = id.getApplicationAttemptId().getApplicationId().toString();
    List<Path> files = new ArrayList<>();
    for (String glob : GLOBS) {
      for (String root : node.getLocalDirsHandler().getLogDirsForRead()) {
        Path directory = Paths.get(root, application, id.toString());
        if (Files.isDirectory(directory, NOFOLLOW_LINKS)) {
          try (DirectoryStream<Path> matches = Files.newDirectoryStream(directory, glob)) {
            StreamSupport.stream(matches.spliterator(), false)
                .limit(FILES_PER_GLOB)
                .filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS))
                .forEach(files::add);
          }
        }
      }
    }
    return files;
  }

  /** With the check of the NodeManager's log page, as a job could link to another's file. */
  private String tailOf(Path log) throws IOException {
    String owner = belongToUser ? container.getUser() : null;
    try (RandomAccessFile file = SecureIOUtils.openForRandomRead(log.toFile(), "r", owner, null)) {
      long length = file.length();
      byte[] tail = new byte[(int) Math.min(length, TAIL_BYTES)];
      file.seek(length - tail.length);
      file.readFully(tail);
      return new String(tail, UTF_8);
    }
  }
}
