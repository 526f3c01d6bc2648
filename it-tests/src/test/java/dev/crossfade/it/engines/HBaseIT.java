package dev.crossfade.it.engines;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Jars;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** HBase 1.4 on the Hadoop 2 jars of its release, with no agent, while HDFS rolls to Hadoop 3. */
@Tag("extended")
class HBaseIT {
  /** More than lie between two flushes, so that each step sees a new file too. */
  private static final int ROWS_PER_STEP = 110;

  @TempDir private Path directory;
  private Sandbox sandbox;
  private Distribution hbase;

  @Test
  void noAcknowledgedRowIsLostAndNoWriteFails() throws Exception {
    Jars release =
        Jars.of(
            "org.apache.hbase:hbase-server:1.4.13",
            "org.codehaus.jackson:jackson-mapper-asl:1.9.13");
    Path program = Sources.jar("HBaseRows", release.resolve(), directory);
    hbase =
        new Distribution(
            "hbase", directory, SubmittedJob.options(program, release.resolve()), Map.of());
    try (Sandbox cluster = Sandbox.in(directory.resolve("cluster"))) {
      sandbox = cluster;
      startPlainHdfs();
      JavaProcess writer = start("first");
      awaitMoreRows(writer);
      List<String> onPlainHadoop2 = rows(writer, "wrote");

      for (Role role : List.of(Role.JOURNAL_NODE, Role.NAME_NODE, Role.DATA_NODE)) {
        for (Daemon daemon : sandbox.all(role)) {
          upgrade(daemon);
          awaitMoreRows(writer);
        }
      }
      sandbox.finalizeUpgrade();
      awaitMoreRows(writer);
      Files.createFile(directory.resolve("first"));
      assertThat(writer.succeed()).contains("hadoop 2.7.4\n").doesNotContain("ABORTING");

      Files.createFile(directory.resolve("second"));
      JavaProcess reader = start("second");
      assertThat(reader.succeed())
          .as("it crashed with rows in its log")
          .contains("Replaying edits");
      assertThat(rows(reader, "read"))
          .isEqualTo(rows(writer, "wrote"))
          .startsWith(onPlainHadoop2.toArray(String[]::new));
    }
  }

  private void startPlainHdfs() throws IOException {
    sandbox.addHaHdfs(OLD);
    sandbox.add(Role.DATA_NODE, OLD);
    sandbox.add(Role.DATA_NODE, OLD);
    sandbox.set("dfs.replication", "3").set("dfs.block.access.token.enable", "true");
    sandbox.start();
    sandbox.awaitWritable();
  }

  private void upgrade(Daemon daemon) throws IOException {
    if (daemon.role() == Role.DATA_NODE) {
      // Writers then keep the node. A plain stop takes a replica from each idle log, to the last.
      String address = daemon.setting("dfs.datanode.ipc.address");
      sandbox
          .client(OLD)
          .run("org.apache.hadoop.hdfs.tools.DFSAdmin", "-shutdownDatanode", address, "upgrade")
          .succeed();
      await().until(() -> !daemon.isRunning());
    }
    daemon.javaOptions(AGENT).upgradeTo(NEW);
  }

  private JavaProcess start(String stopFile) throws IOException {
    return sandbox
        .client(hbase)
        .run(
            "engines.HBaseRows",
            sandbox.settings().get("fs.defaultFS") + "/hbase",
            directory.resolve(stopFile).toString());
  }

  private static void awaitMoreRows(JavaProcess writer) throws IOException {
    int enough = rows(writer, "wrote").size() + ROWS_PER_STEP;
    await()
        .pollInterval(Duration.ofMillis(300))
        .failFast(() -> assertThat(writer.output()).doesNotContain("ABORTING"))
        .until(() -> !writer.isAlive() || rows(writer, "wrote").size() > enough);
    assertThat(writer.isAlive()).as(writer.output()).isTrue();
  }

  private static List<String> rows(JavaProcess process, String verb) throws IOException {
    return Pattern.compile("(?m)^" + verb + " (\\d+ \\w+)\n")
        .matcher(process.output())
        .results()
        .map(row -> row.group(1))
        .toList();
  }
}
