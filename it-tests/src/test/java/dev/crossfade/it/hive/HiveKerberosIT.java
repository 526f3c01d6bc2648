package dev.crossfade.it.hive;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.engines.Result;
import dev.crossfade.it.engines.Sources;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.Kerberos;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.LibHadoop;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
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
 * Unmodified Hive on a secured Hadoop 3. The user shows a ticket to HiveServer2, which acts for
 * that user towards the metastore, HDFS and YARN with delegation tokens.
 */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
class HiveKerberosIT {
  private static final String PRINCIPAL = Kerberos.HIVE + "@" + Kerberos.REALM;
  private static final String WAREHOUSE = "/warehouse";
  private static final String QUERY =
      """
      create table sales (id int, name string, amount decimal(9,2), region string, day date)
        row format delimited fields terminated by ',';
      load data local inpath 'SALES_CSV' into table sales;
      select name, count(*), sum(amount) from sales where name = 'ann' group by name;\
      """;

  private Sandbox sandbox;
  private Kerberos kerberos;
  private Daemon node;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    Distribution hadoop = LibHadoop.addTo(Hadoops.NEW);
    sandbox = Sandbox.in(directory);
    kerberos = new Kerberos(sandbox);
    kerberos.separateRoles();
    sandbox.set("hadoop.proxyuser.hive.hosts", "*").set("hadoop.proxyuser.hive.groups", "*");
    sandbox.set("yarn.resourcemanager.am.max-attempts", "1");
    sandbox.set("yarn.app.mapreduce.am.admin-command-opts", "-verbose:class");
    for (String task : List.of("map", "reduce")) {
      sandbox.set("mapreduce." + task + ".maxattempts", "1");
      sandbox.set("mapreduce." + task + ".java.opts", "-verbose:class " + HiveHost.OPENS);
    }
    sandbox.addMasters(hadoop);
    sandbox.first(Role.NAME_NODE).javaOptions(AGENT);
    sandbox.first(Role.RESOURCE_MANAGER).javaOptions(AGENT);
    sandbox.start();
    kerberos.prepareForJobs(hadoop, WAREHOUSE);
    sandbox.add(Role.HISTORY_SERVER, hadoop);
    node = addNode(hadoop);
    sandbox.start();
  }

  private Daemon addNode(Distribution hadoop) throws IOException {
    return new PluginInstaller(Hadoops.PLUGIN_JAR, Hadoops.OLD, LibHadoop.addTo(Hadoops.NEW))
        .installOn(sandbox.add(Role.NODE_MANAGER, hadoop))
        .set("crossfade.default-runtime", "hadoop3");
  }

  @AfterAll
  void stop() throws Exception {
    sandbox.close();
    kerberos.close();
  }

  @Test
  @Order(1)
  void hive1RunsAQueryAsTheUserWithTheTicket() throws Exception {
    assertRunsAQuery("1.2.1");
  }

  @Test
  @Order(2)
  void hive2RunsAQueryAsTheUserWithTheTicket() throws Exception {
    assertRunsAQuery("2.1.1");
  }

  /** Its ApplicationMaster fills one node, so that the tasks run on the other. */
  @Test
  @Order(3)
  void aJobOfAHadoop2ClientBorrowsOnANodeOfEachVersion(@TempDir Path directory) throws Exception {
    List<Path> earlier = containersOn(node);
    Daemon oldNode = addNode(LibHadoop.addTo(Hadoops.OLD));
    sandbox.start();
    List<Path> jars = new ArrayList<>(Java.jarsOf(Hadoops.OLD.home()));
    Path program = Sources.jar("Borrower", jars, directory);
    jars.add(program);
    Client client = sandbox.client(Hadoops.OLD).addJar(program);
    Path input = Files.writeString(directory.resolve("in"), "\n");
    String out = WAREHOUSE + "/borrowed";

    client
        .run(
            "engines.Borrower",
            "-Dshuffle=true",
            "-Dyarn.app.mapreduce.am.resource.mb="
                + node.setting("yarn.nodemanager.resource.memory-mb"),
            input.toUri().toString(),
            out)
        .succeed();

    assertThat(client.run("org.apache.hadoop.fs.FsShell", "-cat", out + "/part*").succeed().lines())
        .containsAll(Java.run(jars, "engines.Borrower").succeed().lines().toList())
        .contains("lang=007");
    for (Daemon each : List.of(node, oldNode)) {
      List<Path> own = containersOn(each).stream().filter(logs -> !earlier.contains(logs)).toList();
      Result job = new Result(List.of(), own).eachRanOn("hadoop3", Hadoops.NEW.version());
      assertThat(job.logs("crossfade.log"))
          .allMatch(log -> log.contains("; offered the libraries of Hadoop 2.7.3"));
    }
  }

  private void assertRunsAQuery(String version) throws Exception {
    HiveRelease hive = HiveRelease.of(version);
    String metastore = host(hive, Hadoops.NEW).withAgent().startMetastore();
    String server =
        host(hive, Hadoops.NEW).withAgent().set("hive.metastore.uris", metastore).startServer();
    HiveHost client = host(hive, Hadoops.OLD);
    List<Path> earlier = containersOn(node);

    assertThat(client.jdbc(server + "/default;principal=" + PRINCIPAL, QUERY))
        .containsExactly("ann\t2\t11.52");

    List<Path> own = containersOn(node).stream().filter(logs -> !earlier.contains(logs)).toList();
    new Result(List.of(), own).ranOn("hadoop3", Hadoops.NEW.version());
    assertThat(sandbox.first(Role.RESOURCE_MANAGER).log())
        .containsPattern("submitted by user " + System.getProperty("user.name"))
        .doesNotContain("submitted by user hive");
    assertThatThrownBy(() -> client.jdbc(server, QUERY))
        .hasMessageContaining("Unsupported mechanism type PLAIN");
  }

  private HiveHost host(HiveRelease hive, Distribution hadoop) throws IOException {
    HiveHost host =
        new HiveHost(sandbox, hive, hadoop)
            .set("hive.metastore.warehouse.dir", WAREHOUSE)
            .set("hive.exec.scratchdir", "/tmp/hive")
            .set("hive.metastore.sasl.enabled", "true")
            .set("hive.metastore.kerberos.principal", PRINCIPAL)
            .set("hive.metastore.kerberos.keytab.file", kerberos.keytab().toString())
            .set("hive.server2.authentication", "KERBEROS")
            .set("hive.server2.authentication.kerberos.principal", PRINCIPAL)
            .set("hive.server2.authentication.kerberos.keytab", kerberos.keytab().toString());
    // As each release's own script has it.
    return hive.version().startsWith("1.") ? host.withHadoopFirst() : host;
  }

  private static List<Path> containersOn(Daemon node) throws IOException {
    Path logs = Path.of(node.setting("yarn.nodemanager.log-dirs"));
    try (Stream<Path> all = Files.find(logs, 3, (file, any) -> file.endsWith("crossfade.log"))) {
      return all.map(Path::getParent).toList();
    }
  }
}
