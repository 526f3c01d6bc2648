package dev.crossfade.it.hdfs;

import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.agent.PartialAgent;
import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.KeyStores;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.Wait;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.RollingUpgradeAction;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.SafeModeAction;
import org.apache.hadoop.io.MD5Hash;
import org.awaitility.core.ConditionTimeoutException;

/** HDFS in a sandbox, and an operator's commands for it. Hadoop 2 always runs on stock jars. */
public final class Hdfs implements Closeable {
  public static final int BLOCK_SIZE = 4096;
  public static final String[] STARTED = {"-rollingUpgrade", "started"};
  public static final String COMMITTED = "crossfade.formats=hadoop3";

  private final Sandbox sandbox;
  private DistributedFileSystem files;

  /** Starts nothing yet. */
  public Hdfs(Path directory) throws IOException {
    sandbox =
        Sandboxes.withQuickCloses(directory)
            .set("dfs.blocksize", "" + BLOCK_SIZE)
            .set("dfs.namenode.fs-limits.min-block-size", "0")
            .set("dfs.namenode.acls.enabled", "true")
            .set("dfs.namenode.delegation.token.always-use", "true")
            .set("dfs.namenode.replication.interval", "1")
            .set("dfs.namenode.safemode.threshold-pct", "1")
            .set("dfs.encryption.key.provider.uri", KeyStores.create(directory, "outer", "inner"));
  }

  /** Starts a NameNode and a DataNode. */
  public Hdfs start(Distribution hadoop) throws IOException {
    sandbox.add(Role.NAME_NODE, hadoop);
    sandbox.add(Role.DATA_NODE, hadoop);
    return start();
  }

  /** Starts the daemons that were added to the sandbox. */
  public Hdfs start() throws IOException {
    sandbox.all(Role.NAME_NODE).forEach(nameNode -> nameNode.javaOptions(KeyStores.FILTER));
    sandbox.start();
    return awaitServing();
  }

  /**
   * Ages a new file system. The two layouts put its first 8,191 blocks in the same directories, so
   * a test with only those would pass with either.
   */
  public Hdfs skipEarlyBlockIds() throws IOException {
    nameNode().kill();
    Path image = storageOf(nameNode()).resolve("fsimage_0000000000000000000");
    // Field 5 of the first section, the last block id, goes from 0x40000000 to 0x402AFFF0.
    String bytes = HexFormat.of().formatHex(Files.readAllBytes(image));
    assertThat(bytes).containsOnlyOnce("288080808004");
    byte[] aged = HexFormat.of().parseHex(bytes.replace("288080808004", "28f0ffab8104"));
    Files.write(image, aged);
    Files.writeString(Path.of(image + ".md5"), MD5Hash.digest(aged) + " *" + image.getFileName());
    nameNode().start();
    return awaitServing();
  }

  /** Kills a daemon, and starts it on a Hadoop. That has the agent if it is a Hadoop 3. */
  public void move(Daemon daemon, Distribution hadoop, String... arguments) throws IOException {
    restart(daemon, hadoop, hadoop.version().startsWith("3.") ? Hadoops.AGENT : null, arguments);
  }

  public void moveStock(Daemon daemon, Distribution hadoop, String... arguments)
      throws IOException {
    restart(daemon, hadoop, null, arguments);
  }

  /** As {@link #move}, with an agent that lacks some patches. */
  public void moveWithout(String patches, Daemon daemon, Distribution hadoop, String... arguments)
      throws IOException {
    restart(
        daemon,
        hadoop,
        PartialAgent.without(patches, Hadoops.AGENT_JAR, sandbox.directory()),
        arguments);
  }

  private void restart(Daemon daemon, Distribution hadoop, String agent, String... arguments)
      throws IOException {
    daemon.kill();
    daemon.javaOptions(
        agent == null ? new String[] {KeyStores.FILTER} : new String[] {KeyStores.FILTER, agent});
    // Whichever way it leads, this step alone adds no command of the sandbox's own.
    daemon.arguments(arguments).downgradeTo(hadoop);
    awaitServing();
  }

  private Hdfs awaitServing() throws IOException {
    for (Daemon dataNode : sandbox.all(Role.DATA_NODE)) {
      await()
          .until(
              () ->
                  !dataNode.isRunning()
                      || dataNode.log().contains("Successfully sent block report"));
    }
    if (!nameNode().isRunning() || !dataNode().isRunning()) {
      return this;
    }
    sandbox.awaitWritable();
    if (files == null) {
      files = newClient();
    }
    Wait.until("a DataNode's first heartbeat", () -> files.getStatus().getRemaining() > 0);
    return this;
  }

  public DistributedFileSystem newClient() throws IOException {
    return (DistributedFileSystem) FileSystem.newInstance(WordCountRun.confOf(sandbox));
  }

  /** Opens a rolling upgrade, without HA. */
  public void prepare() throws IOException {
    files.setSafeMode(SafeModeAction.SAFEMODE_ENTER);
    files.rollingUpgrade(RollingUpgradeAction.PREPARE);
  }

  public void finalizeUpgrade() throws IOException {
    files.rollingUpgrade(RollingUpgradeAction.FINALIZE);
  }

  public void checkpoint() throws IOException {
    files.setSafeMode(SafeModeAction.SAFEMODE_ENTER);
    files.saveNamespace();
    files.setSafeMode(SafeModeAction.SAFEMODE_LEAVE);
  }

  /** Text of any length. */
  public void write(String file, String text) throws IOException {
    try (OutputStream out = files.create(path(file))) {
      out.write(text.getBytes(UTF_8));
    }
  }

  public void append(String file, String text) throws IOException {
    try (OutputStream out = files.append(path(file))) {
      out.write(text.getBytes(UTF_8));
    }
  }

  /** Closes a file whose writer is gone, or waits for a truncation. */
  public void recover(String file) throws IOException {
    // Each request starts the recovery anew, so it is repeated only after a long wait.
    for (int attempt = 1; !files.recoverLease(path(file)); attempt++) {
      try {
        await().atMost(Duration.ofSeconds(10)).until(() -> files.isFileClosed(path(file)));
      } catch (ConditionTimeoutException e) {
        if (attempt == 6) {
          throw e;
        }
      }
    }
  }

  public Map<String, Entry> read(String root) throws IOException {
    return Namespace.read(files, root);
  }

  /** The layout versions in all of a daemon's current VERSION files. */
  public Set<String> layoutsOf(Daemon daemon) throws IOException {
    Set<String> layouts = new TreeSet<>();
    for (Path version : find(daemon, "/current/VERSION")) {
      layouts.add(Files.readString(version).replaceAll("(?s).*layoutVersion=(-\\d+).*", "$1"));
    }
    return layouts;
  }

  /** A daemon's files whose path has this ending. */
  public List<Path> find(Daemon daemon, String regex) {
    // Not Files.walk, which fails when the daemon deletes something meanwhile.
    List<Path> found = new ArrayList<>();
    Deque<File> unread = new ArrayDeque<>(List.of(directoryOf(daemon).toFile()));
    while (!unread.isEmpty()) {
      for (File file : Objects.requireNonNullElse(unread.pop().listFiles(), new File[0])) {
        unread.push(file);
        if (file.getPath().matches(".*" + regex)) {
          found.add(file.toPath());
        }
      }
    }
    return found;
  }

  public Path directoryOf(Daemon daemon) {
    return Path.of(daemon.setting("hadoop.tmp.dir"));
  }

  public Path storageOf(Daemon nameNode) {
    return directoryOf(nameNode).resolve("dfs/name/current");
  }

  public Sandbox sandbox() {
    return sandbox;
  }

  public DistributedFileSystem files() {
    return files;
  }

  public Daemon nameNode() {
    return sandbox.first(Role.NAME_NODE);
  }

  public Daemon dataNode() {
    return sandbox.first(Role.DATA_NODE);
  }

  @Override
  public void close() throws IOException {
    try (sandbox) {
      if (files != null) {
        files.getClient().closeAllFilesBeingWritten(true);
        files.close();
      }
    }
  }
}
