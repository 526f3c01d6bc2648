package dev.crossfade.it.secured;

import static dev.crossfade.it.secured.Transfers.newFile;
import static dev.crossfade.it.secured.Transfers.portOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.secured.Guards.Ticket;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Kerberos;
import dev.crossfade.it.support.Remote;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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

/**
 * A cluster with Kerberos, block tokens and DataNodes of several versions. Its NameNode goes up,
 * first on stock jars and then with the agent, and down again.
 */
class SecuredHdfsIT {
  @Nested
  class MainPair extends Upgrade {
    MainPair() {
      super(Hadoops.OLD, Hadoops.OLD, Hadoops.NEW, "dfs.data.transfer.protection", "integrity");
    }
  }

  @Nested
  @Tag("extended")
  class NewestPair extends Upgrade {
    NewestPair() {
      super(
          Hadoops.release("2.10.2"),
          Hadoops.release("2.10.2"),
          Hadoops.release("3.4.1"),
          "dfs.data.transfer.protection",
          "privacy");
    }
  }

  @Nested
  @Tag("extended")
  class EncryptedTransfer extends Upgrade {
    EncryptedTransfer() {
      super(
          Hadoops.OLD, Hadoops.release("2.10.2"), Hadoops.NEW, "dfs.encrypt.data.transfer", "true");
    }
  }

  @TestInstance(Lifecycle.PER_CLASS)
  @TestMethodOrder(OrderAnnotation.class)
  abstract static class Upgrade {
    private static final String BALANCER = "org.apache.hadoop.hdfs.server.balancer.Balancer";
    private static final String FILE = "/files/everywhere";

    /** How 2.7 refuses a token: in the SASL handshake, or after an encrypted one. */
    private static final Pattern REFUSAL =
        Pattern.compile("Mismatched response|correct token password");

    private final Distribution older;
    private final Distribution newer;
    private final List<Distribution> versions;
    private final String key;
    private final String value;
    private final boolean encrypted;
    private final String protection;
    private final List<String> delegationTokens = new ArrayList<>();
    private Sandbox sandbox;
    private Kerberos kerberos;
    private Daemon nameNode;
    private Daemon oldestNode;
    private Daemon newNode;
    private Transfers transfers;
    private Guards guards;
    private Delegations delegations;

    /** The DataNodes and the clients are 2.7.3, {@code middle} and {@code newer}. */
    Upgrade(Distribution older, Distribution middle, Distribution newer, String key, String value) {
      this.older = older;
      this.newer = newer;
      this.versions = List.of(Hadoops.OLD, middle, newer);
      this.key = key;
      this.value = value;
      this.encrypted = value.equals("true");
      this.protection = value.equals("integrity") ? "auth-int" : "auth-conf";
    }

    @BeforeAll
    void start(@TempDir Path directory) throws Exception {
      sandbox = Sandbox.in(directory);
      kerberos = new Kerberos(sandbox);
      sandbox.set(key, value).set("dfs.datanode.balance.bandwidthPerSec", "100000000");
      nameNode = sandbox.add(Role.NAME_NODE, older);
      for (Distribution version : versions) {
        newNode = sandbox.add(Role.DATA_NODE, version);
      }
      oldestNode = sandbox.first(Role.DATA_NODE);
      transfers = new Transfers(sandbox, versions.stream().distinct().toList());
      guards = Remote.start(sandbox.client(newer), Guards.class, Hadoop3Guards.class);
      delegations = Remote.start(sandbox.client(older), Delegations.class, StockDelegations.class);
      sandbox.start();
      transfers.user(0).write(FILE, versions.size());
      transfers.awaitDataNodes(FILE);
      delegationTokens.add(delegations.issueForHdfs());
    }

    @AfterAll
    void stop() throws Exception {
      sandbox.close();
      kerberos.close();
    }

    @Test
    @Order(1)
    void aStockNewDataNodeCannotReplicateToAnOldOne() throws Exception {
      HdfsUser user = transfers.user(0);
      String file = newFile();
      user.writeTo(file, portOf(newNode));

      user.setReplicas(file, versions.size());

      awaitRefusalAfter(0);
      user.delete(file);
    }

    @Test
    @Order(2)
    void onAStockDataNodeOneClientLowersTheProtection() throws Exception {
      for (Daemon node : nodesToPatch()) {
        assertThat(negotiate(node, Ticket.GENUINE, "")).isEqualTo(protection);

        assertThat(negotiate(node, Ticket.GENUINE, "auth")).isEqualTo("auth");

        assertThat(negotiate(node, Ticket.GENUINE, ""))
            .as("the next client's")
            .isEqualTo(encrypted ? protection : "auth");
        node.stop();
        overstateUsage(node);
        node.javaOptions(Hadoops.AGENT).start();
      }
    }

    /** The other old ones stay stock. */
    private List<Daemon> nodesToPatch() {
      return older == Hadoops.OLD ? List.of(newNode) : sandbox.all(Role.DATA_NODE).subList(1, 3);
    }

    /** Gives the Balancer work, though all nodes share a disk. A DataNode trusts this figure. */
    private void overstateUsage(Daemon node) throws IOException {
      if (node == newNode) {
        try (Stream<Path> files = Files.walk(sandbox.directory().resolve(node.name()))) {
          Path usage = files.filter(file -> file.endsWith("dfsUsed")).findAny().orElseThrow();
          Files.writeString(
              usage,
              Files.getFileStore(usage).getTotalSpace() / 10 + " " + System.currentTimeMillis());
        }
      }
    }

    @Test
    @Order(3)
    void underAStockNewNameNodeAnOldDataNodeRefusesEveryToken() throws Exception {
      nameNode.upgradeTo(newer);
      transfers.awaitDataNodes(FILE);
      HdfsUser user = transfers.user(0);
      long refusals = refusals();

      assertThatThrownBy(() -> user.readFrom(FILE, portOf(oldestNode)))
          .isInstanceOf(IOException.class);
      assertThatThrownBy(() -> user.writeTo(newFile(), portOf(oldestNode)))
          .isInstanceOf(IOException.class);

      awaitRefusalAfter(refusals);
    }

    @Test
    @Order(4)
    void withTheAgentEveryTransferWorksUnderTheNewNameNode() throws Exception {
      nameNode.javaOptions(Hadoops.AGENT).restart();
      transfers.awaitDataNodes(FILE);

      transfers.assertAllWork();
    }

    @Test
    @Order(5)
    void badTokensAreStillRefused() throws Exception {
      for (Daemon node : sandbox.all(Role.DATA_NODE)) {
        int port = portOf(node);
        assertThat(guards.read(FILE, port, Ticket.RESIGNED)).isEqualTo("SUCCESS");
        assertThat(guards.copy(FILE, port)).isEqualTo("ERROR_ACCESS_TOKEN");
        for (Ticket bad : List.of(Ticket.FORGED, Ticket.EXPIRED)) {
          assertThat(guards.read(FILE, port, bad))
              .as("%s on %s", bad, node)
              .isEqualTo("ERROR_ACCESS_TOKEN");
          if (!encrypted) {
            assertThatThrownBy(() -> negotiate(node, bad, ""))
                .hasMessageFindingMatch("DIGEST-MD5|is expired");
          }
        }
      }
    }

    @Test
    @Order(6)
    void noClientLowersTheProtectionOrChangesAnothers() throws Exception {
      for (Daemon node : nodesToPatch()) {
        for (String request : List.of("auth", "auth," + protection)) {
          assertThatThrownBy(() -> negotiate(node, Ticket.GENUINE, request))
              .hasMessageContaining("This DataNode requires " + protection);
        }
        assertThatThrownBy(() -> negotiate(node, Ticket.FORGED_GRANT, "auth"))
            .hasMessageContaining(encrypted ? "This DataNode requires" : "Mismatched response");
        assertThat(negotiate(node, Ticket.GENUINE, "\4DI")).isEqualTo(protection);
        assertThat(negotiate(node, Ticket.GENUINE, protection)).isEqualTo(protection);
        if (!encrypted) {
          assertThat(negotiate(node, Ticket.GRANTING_AUTH, "auth")).isEqualTo("auth");
        }

        assertThat(negotiate(node, Ticket.GENUINE, "")).isEqualTo(protection);
      }
    }

    @Test
    @Order(7)
    void theOldNameNodesDelegationTokenIsStillGood() throws Exception {
      delegationTokens.add(delegations.issueForHdfs());

      assertDelegationTokensWork();
    }

    @Test
    @Order(8)
    @Tag("extended")
    void theNewBalancerNeedsTheAgent() throws Exception {
      String file = largeFileOnTheNewNode();
      long refusals = refusals();

      startBalancer(newer);

      awaitRefusalAfter(refusals);
      stopBalancer();
      assertThat(transfers.user(0).holders(file)).containsExactly(portOf(newNode));
      transfers.user(0).delete(file);
      assertBalances(newer, Hadoops.AGENT);
      assertBalances(older);
    }

    @Test
    @Order(9)
    @Tag("extended")
    void backUnderTheOldNameNodeEverythingStillWorks() throws Exception {
      nameNode.javaOptions().downgradeTo(older);
      if (older == Hadoops.OLD) {
        demandBlockReports();
      }
      transfers.awaitDataNodes(FILE);

      assertDelegationTokensWork();
      transfers.assertAllWork();
      assertBalances(newer, Hadoops.AGENT);
    }

    /** A stock DataNode of 2.10 or later waits for a lease to report, which 2.7 never grants. */
    private void demandBlockReports() throws IOException {
      for (Daemon node : sandbox.all(Role.DATA_NODE)) {
        if (node.distribution() != Hadoops.OLD) {
          transfers.awaitRegistration(node);
          sandbox
              .client(older)
              .run(
                  "org.apache.hadoop.hdfs.tools.DFSAdmin",
                  "-triggerBlockReport",
                  node.setting("dfs.datanode.ipc.address"))
              .succeed();
        }
      }
    }

    private void assertDelegationTokensWork() throws IOException {
      assertThat(delegationTokens).hasSize(2);
      for (String token : delegationTokens) {
        delegations.useAndRenew(token);
      }
    }

    private void assertBalances(Distribution version, String... javaOptions) throws IOException {
      String file = largeFileOnTheNewNode();
      HdfsUser user = transfers.user(0);

      startBalancer(version, javaOptions);

      try {
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> user.holders(file).equals(List.of(portOf(oldestNode))));
      } finally {
        stopBalancer();
      }
      user.readFrom(file, portOf(oldestNode));
      user.delete(file);
    }

    private String largeFileOnTheNewNode() throws IOException {

      String file = newFile();
      transfers.user(0).writeLargeTo(file, portOf(newNode));
      return file;
    }

    private void startBalancer(Distribution version, String... javaOptions) throws IOException {
      String nodes = "127.0.0.1:" + portOf(oldestNode) + ",127.0.0.1:" + portOf(newNode);
      // By its default policy, 3.4 goes by free space, which all nodes here share.
      List<String> arguments =
          new ArrayList<>(List.of("-policy", "blockpool", "-threshold", "1", "-include", nodes));
      if (version != Hadoops.OLD) {
        arguments.add("-runDuringUpgrade");
      }
      Client client = sandbox.client(version);
      Stream.of(javaOptions).forEach(client::addJavaOption);
      client.run(BALANCER, arguments.toArray(String[]::new));
    }

    /** It would never be done, as the usage is made up. */
    private static void stopBalancer() {
      List<ProcessHandle> ours =
          ProcessHandle.current()
              .children()
              .filter(child -> child.info().commandLine().orElse("").contains(BALANCER))
              .toList();
      ours.forEach(ProcessHandle::destroy);
      await().until(() -> ours.stream().noneMatch(ProcessHandle::isAlive));
    }

    private String negotiate(Daemon node, Ticket ticket, String request) throws IOException {
      return guards.negotiate(FILE, portOf(node), ticket, request);
    }

    private void awaitRefusalAfter(long earlier) {
      await().atMost(Duration.ofSeconds(45)).until(() -> refusals() > earlier);
    }

    private long refusals() throws IOException {
      long count = 0;
      for (Daemon node : sandbox.all(Role.DATA_NODE)) {
        if (node.distribution() == Hadoops.OLD) {
          count += REFUSAL.matcher(node.log()).results().count();
        }
      }
      return count;
    }
  }
}
