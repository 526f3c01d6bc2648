package dev.crossfade.it.replicas;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.roll.hadoop.HadoopClusterAdmin;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A DataNode deletes a surplus replica, and restarts before it has told the NameNode. */
@Tag("extended")
class DeletedReplicaIT {
  @Test
  void theLastReplicaIsStillCopiedToIt(@TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      sandbox.set("dfs.namenode.replication.interval", "1");
      sandbox.add(Role.NAME_NODE, Hadoops.OLD).javaOptions(Hadoops.AGENT);
      List<Daemon> nodes =
          List.of(
              sandbox.add(Role.DATA_NODE, Hadoops.OLD), sandbox.add(Role.DATA_NODE, Hadoops.OLD));
      sandbox.start();
      Configuration conf = WordCountRun.confOf(sandbox);
      try (HadoopClusterAdmin admin = new HadoopClusterAdmin(conf, List.of(), new Limits());
          FileSystem files = FileSystem.newInstance(conf)) {
        try (OutputStream out = files.create(path("/file"), (short) 2)) {
          out.write(1);
        }
        await()
            .until(
                () -> files.getFileBlockLocations(path("/file"), 0, 1)[0].getNames().length == 2);
        Set<RollMember> members = admin.inventory().members;
        for (Daemon node : nodes) {
          node.kill();
        }
        files.setReplication(path("/file"), (short) 1);
        Daemon surplus = toldToDelete(nodes, sandbox.first(Role.NAME_NODE));
        for (Path file : replicaFilesOf(surplus)) {
          Files.delete(file);
        }
        for (Daemon node : nodes) {
          node.start();
        }
        await().until(() -> surplus.log().contains("ReplicaInfo not found"));
        assertThat(files.getFileBlockLocations(path("/file"), 0, 1)[0].getNames())
            .as("the NameNode still lists it")
            .hasSize(2);
        List<RollMember> holder =
            members.stream()
                .filter(member -> member.role == Role.DATA_NODE)
                .filter(member -> !member.address.endsWith(portOf(surplus)))
                .toList();

        await()
            .atMost(Duration.ofMinutes(1))
            .pollInterval(Duration.ofSeconds(1))
            .until(
                () -> admin.obstacles(holder, Set.of(), Optional.of((file, was) -> {})).isEmpty());

        assertThat(replicaFilesOf(surplus)).isNotEmpty();
      }
    }
  }

  private static Daemon toldToDelete(List<Daemon> nodes, Daemon nameNode) throws IOException {
    await().until(() -> nameNode.log().contains("to delete [blk_"));
    String log = nameNode.log();
    return nodes.stream()
        .filter(node -> log.contains(portOf(node) + " to delete [blk_"))
        .findAny()
        .orElseThrow();
  }

  private static String portOf(Daemon node) {
    return node.setting("dfs.datanode.address").replaceFirst(".*:", ":");
  }

  private static List<Path> replicaFilesOf(Daemon node) throws IOException {
    try (Stream<Path> all = Files.walk(Path.of(node.setting("hadoop.tmp.dir")))) {
      return all.filter(file -> file.toString().matches(".*/finalized/.*/blk_.*")).toList();
    }
  }
}
