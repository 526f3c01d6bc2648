package dev.crossfade.it.secured;

import static dev.crossfade.it.secured.Transfers.newFile;
import static dev.crossfade.it.secured.Transfers.portOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.secured.Guards.Ticket;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Kerberos;
import dev.crossfade.it.support.Remote;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A secured cluster whose daemons are all on Hadoop 3, and whose clients are not. */
@Tag("extended")
class SecuredHadoop3IT {
  @Nested
  class On33 extends OldClients {
    On33() {
      super(Hadoops.NEW);
    }
  }

  @Nested
  class On34 extends OldClients {
    On34() {
      super(Hadoops.release("3.4.1"));
    }
  }

  @Nested
  class On35 extends OldClients {
    On35() {
      super(Hadoops.release("3.5.0"));
    }
  }

  @TestInstance(Lifecycle.PER_CLASS)
  @TestMethodOrder(OrderAnnotation.class)
  abstract static class OldClients {
    private static final String FILE = "/files/everywhere";
    private static final int NODES = 3;
    private static final int CLIENT_2_10 = 1;

    private final Distribution hadoop;
    private Sandbox sandbox;
    private Kerberos kerberos;
    private Daemon nameNode;
    private int port;
    private Transfers transfers;
    private Guards guards;

    OldClients(Distribution hadoop) {
      this.hadoop = hadoop;
    }

    @BeforeAll
    void start(@TempDir Path directory) throws Exception {
      sandbox = Sandbox.in(directory);
      kerberos = new Kerberos(sandbox);
      nameNode = sandbox.add(Role.NAME_NODE, hadoop);
      for (int i = 0; i < NODES; i++) {
        port = portOf(sandbox.add(Role.DATA_NODE, hadoop));
      }
      transfers = new Transfers(sandbox, List.of(Hadoops.OLD, Hadoops.release("2.10.2"), hadoop));
      guards = Remote.start(sandbox.client(hadoop), Guards.class, Hadoop3Guards.class);
      sandbox.start();
      transfers.user(0).write(FILE, NODES);
      transfers.awaitDataNodes(FILE);
    }

    @AfterAll
    void stop() throws Exception {
      sandbox.close();
      kerberos.close();
    }

    @Test
    @Order(1)
    void onStockJarsA210ClientShutsEveryoneOut() throws Exception {
      HdfsUser bystander = transfers.user(0);
      bystander.readFrom(FILE, port);

      assertThatThrownBy(() -> transfers.user(CLIENT_2_10).readFrom(FILE, port))
          .isInstanceOf(IOException.class);

      assertThatThrownBy(() -> bystander.readFrom(FILE, port)).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> guards.negotiate(FILE, port, Ticket.GENUINE, ""))
          .hasMessageContaining("Invalid token in javax.security.sasl.qop");
    }

    @Test
    @Order(2)
    void addingTheAgentServesOldClientsAndLeavesTokensWhole() throws Exception {
      restartAllWithTheAgent();

      assertThat(guards.storagesInToken(FILE)).hasSize(NODES);
      transfers.assertAllWork();
    }

    @Test
    @Order(3)
    void anOldDataNodeThatJoinsIsServedToo() throws Exception {
      Daemon old = sandbox.add(Role.DATA_NODE, Hadoops.OLD);
      old.start();
      String file = newFile();

      transfers.user(0).writeTo(file, portOf(old));

      transfers.user(0).readFrom(file, portOf(old));
      assertThat(guards.storagesInToken(FILE)).isEmpty();
      transfers.user(0).delete(file);
    }

    @Test
    @Order(4)
    void afterTheCommitTokensAreStockAndOldClientsKeepWorking() throws Exception {
      Daemon old = sandbox.all(Role.DATA_NODE).get(NODES);
      commit(nameNode);
      for (Daemon node : sandbox.all(Role.DATA_NODE)) {
        commit(node);
      }
      nameNode.restart();
      transfers.awaitRegistration(old);
      transfers.awaitDataNodes(FILE);

      assertThat(guards.storagesInToken(FILE)).hasSize(NODES);

      old.stop();
      restartAllWithTheAgent();
      transfers.assertAllWork();
    }

    /** Hadoop's selective encryption, by which the NameNode's port decides the protection. */
    @Test
    @Order(5)
    void aProtectionThatTheNameNodeGrantsHoldsForThatClientAlone() throws Exception {
      String usualAddress = sandbox.settings().get("fs.defaultFS");
      // The sandbox has set a port aside for a history server, and runs none.
      String auxiliary = sandbox.settings().get("mapreduce.jobhistory.address");
      nameNode
          .set("dfs.namenode.rpc-address.auxiliary-ports", auxiliary.replace("localhost:", ""))
          .set("dfs.namenode.send.qop.enabled", "true")
          .restart();
      transfers.awaitDataNodes(FILE);
      sandbox.set("fs.defaultFS", "hdfs://" + auxiliary);
      assertThat(guards.negotiate(FILE, port, Ticket.GENUINE, "auth")).isEqualTo("auth");
      sandbox.set("fs.defaultFS", usualAddress);

      assertThat(guards.negotiate(FILE, port, Ticket.GENUINE, "")).isEqualTo("auth-int");
      assertThatThrownBy(() -> guards.negotiate(FILE, port, Ticket.GENUINE, "auth"))
          .hasMessageContaining("This DataNode requires auth-int");
    }

    /** The sandbox would put the setting in YARN's file. HDFS reads this one, which it leaves. */
    private static void commit(Daemon daemon) throws IOException {
      Files.writeString(
          daemon.confDirectory().resolve("hdfs-rbf-site.xml"),
          "<configuration><property><name>crossfade.formats</name><value>hadoop3</value></property></configuration>");
    }

    private void restartAllWithTheAgent() throws IOException {
      List<Daemon> dataNodes = sandbox.all(Role.DATA_NODE).subList(0, NODES);
      for (Daemon node : dataNodes) {
        node.stop();
      }
      nameNode.javaOptions(Hadoops.AGENT).restart();
      for (Daemon node : dataNodes) {
        node.javaOptions(Hadoops.AGENT).start();
      }
      transfers.awaitDataNodes(FILE);
    }
  }
}
