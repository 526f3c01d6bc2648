package dev.crossfade.it.secured;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Remote;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Every way in which blocks travel, between stock clients and three DataNodes. */
public final class Transfers {
  private final Sandbox sandbox;
  private final List<Integer> dataNodes;
  private final List<HdfsUser> users = new ArrayList<>();

  public Transfers(Sandbox sandbox, List<Distribution> clients) throws IOException {
    this.sandbox = sandbox;
    sandbox
        .set("dfs.namenode.replication.interval", "1")
        .set("dfs.client.block.write.replace-datanode-on-failure.enable", "true")
        .set("dfs.client.block.write.replace-datanode-on-failure.policy", "ALWAYS")
        // A node that is busy with a recovery is still to be chosen.
        .set("dfs.namenode.replication.considerLoad", "false");
    dataNodes = sandbox.all(Role.DATA_NODE).stream().map(Transfers::portOf).toList();
    for (Distribution client : clients) {
      users.add(Remote.start(sandbox.client(client), HdfsUser.class, StockHdfsUser.class));
    }
  }

  public static int portOf(Daemon dataNode) {
    return Integer.parseInt(dataNode.setting("dfs.datanode.address").replace("localhost:", ""));
  }

  public static String newFile() {
    return "/files/" + UUID.randomUUID();
  }

  /** The user of the client at that place in the list, logged in afresh. */
  public HdfsUser user(int client) throws IOException {
    users.get(client).logIn();
    return users.get(client);
  }

  public void assertAllWork() throws IOException {
    for (HdfsUser user : users) {
      user.logIn();
    }
    for (HdfsUser user : users) {
      assertWritesThroughEachHead(user);
      assertRecoversFromEachSurvivor(user);
    }
    assertRecoversOpenFiles();
    assertReplicatesFromEachNode();
  }

  /** The NameNode orders a pipeline at random. */
  private void assertWritesThroughEachHead(HdfsUser writer) throws IOException {
    Set<Integer> heads = new HashSet<>();
    String file = newFile();
    await()
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              List<Integer> pipeline = writer.write(file, dataNodes.size());
              assertThat(pipeline).hasSameElementsAs(dataNodes);
              heads.add(pipeline.get(0));
              return heads.containsAll(dataNodes);
            });
    awaitEverywhere(file);
    for (HdfsUser reader : users) {
      assertReads(reader, file, dataNodes);
      assertThat(reader.checksum(file)).isEqualTo(writer.checksum(file));
    }
  }

  /** The survivor mints a token, to copy what it has to the node that joins. */
  private void assertRecoversFromEachSurvivor(HdfsUser writer) {
    Set<Integer> survivors = new HashSet<>();
    await()
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              String file = newFile();
              List<List<Integer>> pipelines = writer.writeThroughFailure(file, 2);
              List<Integer> others = new ArrayList<>(dataNodes);
              others.remove(pipelines.get(0).get(0));
              assertThat(pipelines.get(1)).hasSameElementsAs(others);
              await().until(() -> writer.holders(file).containsAll(others));
              assertReads(writer, file, others);
              survivors.add(pipelines.get(0).get(1));
              return survivors.containsAll(dataNodes);
            });
  }

  /** The reader of an open file shows its token to a DataNode's RPC server. */
  private void assertRecoversOpenFiles() throws IOException {
    String file = newFile();
    users.get(0).abandon(file, dataNodes.size());
    for (HdfsUser reader : users) {
      assertReads(reader, file, dataNodes);
    }
    HdfsUser heir = users.get(users.size() - 1);
    // Each request starts the recovery anew, so it needs time to finish.
    await().pollInterval(Duration.ofSeconds(2)).until(() -> heir.recoverLease(file));
    assertReads(heir, file, heir.holders(file));
  }

  /** The node with the only replica mints a token for the copy. */
  private void assertReplicatesFromEachNode() throws IOException {
    HdfsUser user = users.get(0);
    List<String> files = new ArrayList<>();
    for (int source : dataNodes) {
      String file = newFile();
      user.writeTo(file, source);
      user.setReplicas(file, dataNodes.size());
      files.add(file);
    }
    for (String file : files) {
      awaitEverywhere(file);
      assertReads(user, file, dataNodes);
    }
  }

  /** Waits until HDFS takes writes, and every DataNode has reported the file. */
  public void awaitDataNodes(String file) throws IOException {
    sandbox.awaitWritable();
    users.get(0).logIn();
    awaitEverywhere(file);
  }

  public void awaitRegistration(Daemon dataNode) {
    String line = "registerDatanode: from DatanodeRegistration(127.0.0.1:" + portOf(dataNode);
    await().until(() -> sandbox.first(Role.NAME_NODE).log().contains(line));
  }

  private void awaitEverywhere(String file) {
    await().until(() -> users.get(0).holders(file).containsAll(dataNodes));
  }

  private static void assertReads(HdfsUser reader, String file, List<Integer> nodes)
      throws IOException {
    assertThat(nodes).isNotEmpty();
    for (int node : nodes) {
      reader.readFrom(file, node);
    }
  }
}
