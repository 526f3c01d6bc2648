package dev.crossfade.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.programs.ReportingJob;
import dev.crossfade.it.secured.Delegations;
import dev.crossfade.it.secured.StockDelegations;
import dev.crossfade.it.secured.StockYarnUser;
import dev.crossfade.it.secured.YarnUser;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Kerberos;
import dev.crossfade.it.support.Remote;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Pins and policy under Kerberos and the Linux executor, where the plugin reads a job's files with
 * the job's tokens. YARN begins on 2.7, goes up and comes down again.
 */
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
class KerberosPinsIT {
  private static final Duration SHORT_LIFETIME = Duration.ofSeconds(15);

  private final List<String> delegationTokens = new ArrayList<>();
  private Sandbox sandbox;
  private Kerberos kerberos;
  private Daemon resourceManager;
  private Daemon node;
  private YarnUser oldClient;
  private Delegations delegations;
  private Instant ticketsEnd;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    sandbox = Sandboxes.withQuickCloses(directory);
    kerberos = new Kerberos(sandbox);
    sandbox
        .set("yarn.nodemanager.resource.memory-mb", "6144")
        .set("yarn.resourcemanager.am.max-attempts", "1");
    sandbox.add(Role.NAME_NODE, Hadoops.NEW).javaOptions(Hadoops.AGENT);
    sandbox.add(Role.DATA_NODE, Hadoops.OLD);
    resourceManager = sandbox.add(Role.RESOURCE_MANAGER, Hadoops.OLD);
    oldClient = user(Hadoops.OLD);
    delegations =
        Remote.start(sandbox.client(Hadoops.OLD), Delegations.class, StockDelegations.class);
    sandbox.start();
    oldClient.prepareDirectories();
    node =
        Hadoops.PLUGIN
            .installOn(sandbox.add(Role.NODE_MANAGER, Hadoops.OLD))
            .javaOptions(Hadoops.AGENT)
            .set(
                "yarn.nodemanager.container-executor.class",
                "dev.crossfade.yarn.LinuxRuntimeExecutor")
            .set(
                "yarn.nodemanager.linux-container-executor.path",
                Hadoops.script("container-executor", directory).toString())
            // An open connection would outlive the ticket that opened it.
            .set("ipc.client.connection.maxidletime", "1000")
            .set("hadoop.kerberos.min.seconds.before.relogin", "1");
    withShortTickets(node::start);
  }

  private YarnUser user(Distribution version) throws IOException {
    Client client =
        sandbox.client(version).addJar(SubmittedJob.jarOfPackage(ReportingJob.class, sandbox));
    return Remote.start(client, YarnUser.class, StockYarnUser.class);
  }

  /** Later tickets last, since 2.7 logs in again at most once in ten minutes. */
  private void withShortTickets(ThrowingCallable start) throws Exception {
    kerberos.issueTicketsFor(SHORT_LIFETIME);
    assertThatCode(start).doesNotThrowAnyException();
    await().until(() -> node.log().contains("The state directory hdfs:"));
    kerberos.issueTicketsFor(Kerberos.USUAL_LIFETIME);
    ticketsEnd = Instant.now().plus(SHORT_LIFETIME).plusSeconds(1);
  }

  @AfterAll
  void stop() throws Exception {
    sandbox.close();
    kerberos.close();
  }

  @Test
  @Order(1)
  void onlyTheNodeManagersUserSetsThePolicy() throws Exception {
    String[] set =
        policy(
            "set",
            "--rule",
            "use hadoop3 when user=alice",
            "--rule",
            "force hadoop2 when group=etl");

    assertThat(kerberos.crossfadeWithoutTicket(set).fail()).contains("kinit");
    assertThat(kerberos.crossfade("alice", set).fail()).contains("user alice may not write");
    assertThat(kerberos.crossfade(Kerberos.YARN, set).succeed()).contains("Published revision 1");
  }

  @Test
  @Order(2)
  void anOldNodePinsAfterItsTicketHasExpired() throws Exception {
    awaitExpiry();

    String job = oldClient.submit("alice", List.of());

    assertRanOn(Hadoops.NEW, oldClient, job);
    assertThat(kerberos.crossfade("alice", policy("explain", job)).succeed())
        .contains("is pinned to hadoop3", "use hadoop3 when user=alice");
    assertLoggedInAgain();
  }

  @Test
  @Order(3)
  @Tag("extended")
  void anOldNodeServesSeveralUsers() throws Exception {
    assertEachUserGetsTheirRuntime();
  }

  @Test
  @Order(4)
  @Tag("extended")
  void aNewNodeServesSeveralUsersAfterItsTicketHasExpired() throws Exception {
    delegationTokens.add(delegations.issueForYarn());
    resourceManager.javaOptions(Hadoops.AGENT).upgradeTo(Hadoops.NEW);
    delegationTokens.add(delegations.issueForYarn());
    withShortTickets(() -> node.upgradeTo(Hadoops.NEW));
    awaitExpiry();

    assertEachUserGetsTheirRuntime();

    assertLoggedInAgain();
  }

  @Test
  @Order(5)
  @Tag("extended")
  void pinsAreExplainedAndRemoved() throws Exception {
    List<String> pinned = oldClient.pinnedApplications();
    assertThat(pinned).isNotEmpty();

    node.set("crossfade.pin-grace-period", "1s").restart();

    await()
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> oldClient.pinnedApplications().isEmpty());
    assertThat(kerberos.crossfade("carol", policy("explain", pinned.get(0))).succeed())
        .contains("is over and has no pin now");
    assertThat(kerberos.crossfade("carol", policy("show")).succeed())
        .contains("force hadoop2 when group=etl");
  }

  @Test
  @Order(6)
  @Tag("extended")
  void yarnsDelegationTokensOutliveAnUpgradeAndADowngrade() throws Exception {
    assertThat(delegationTokens).hasSize(2);
    node.stop();
    for (String token : delegationTokens) {
      delegations.useAndRenew(token);
    }

    resourceManager.javaOptions().downgradeTo(Hadoops.OLD);

    for (String token : delegationTokens) {
      delegations.useAndRenew(token);
    }
  }

  private void assertEachUserGetsTheirRuntime() throws IOException {
    YarnUser newClient = user(Hadoops.NEW);
    List<String> request = List.of("-Dcrossfade.job.runtime=hadoop3");
    String asking = oldClient.submit("carol", request);
    String forced = oldClient.submit("bob", request);
    String byClient = newClient.submit("carol", List.of());

    assertRanOn(Hadoops.NEW, oldClient, asking);
    assertRanOn(Hadoops.OLD, oldClient, forced);
    assertRanOn(Hadoops.NEW, newClient, byClient);
  }

  private void assertRanOn(Distribution hadoop, YarnUser client, String job) throws IOException {
    await().pollInterval(Duration.ofMillis(300)).until(() -> !client.outputOf(job).isEmpty());
    assertThat(client.outputOf(job)).contains("map on " + hadoop);
    assertThat(client.pinnedApplications()).contains(job);
  }

  private void awaitExpiry() {
    await().until(() -> Instant.now().isAfter(ticketsEnd));
  }

  private void assertLoggedInAgain() {
    Pattern again = Pattern.compile("\"LoginSuccessNumOps\" : [2-9]");
    await()
        .until(() -> again.matcher(node.jmx("Hadoop:service=NodeManager,name=UgiMetrics")).find());
  }

  private String[] policy(String... arguments) {
    return SubmittedJob.options("policy", List.of(arguments), "--conf", node.confDirectory())
        .toArray(String[]::new);
  }
}
