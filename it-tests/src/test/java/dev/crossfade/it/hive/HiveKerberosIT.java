package dev.crossfade.it.hive;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.engines.Result;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Kerberos;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.LibHadoop;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;

/**
 * Unmodified Hive on a secured Hadoop 3. The user shows a ticket to HiveServer2, which acts for
 * that user towards the metastore, HDFS and YARN with delegation tokens.
 */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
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
    sandbox.start();
    kerberos.prepareForJobs(hadoop, WAREHOUSE);
    sandbox.add(Role.HISTORY_SERVER, hadoop);
    node =
        new PluginInstaller(Hadoops.PLUGIN_JAR, Hadoops.OLD, hadoop)
            .installOn(sandbox.add(Role.NODE_MANAGER, hadoop))
            .set("crossfade.default-runtime", "hadoop3");
    sandbox.start();
  }

  @AfterAll
  void stop() throws Exception {
    sandbox.close();
    kerberos.close();
  }

  @Test
  void hive1RunsAQueryAsTheUserWithTheTicket() throws Exception {
    assertRunsAQuery("1.2.1");
  }

  @Test
  void hive2RunsAQueryAsTheUserWithTheTicket() throws Exception {
    assertRunsAQuery("2.1.1");
  }

  private void assertRunsAQuery(String version) throws Exception {
    HiveRelease hive = HiveRelease.of(version);
    String metastore = host(hive, Hadoops.NEW).withAgent().startMetastore();
    String server =
        host(hive, Hadoops.NEW).withAgent().set("hive.metastore.uris", metastore).startServer();
    HiveHost client = host(hive, Hadoops.OLD);
    List<Path> earlier = containers();

    assertThat(client.jdbc(server + "/default;principal=" + PRINCIPAL, QUERY))
        .containsExactly("ann\t2\t11.52");

    List<Path> own = containers().stream().filter(logs -> !earlier.contains(logs)).toList();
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

  private List<Path> containers() throws IOException {
    Path logs = Path.of(node.setting("yarn.nodemanager.log-dirs"));
    try (Stream<Path> all = Files.find(logs, 3, (file, any) -> file.endsWith("crossfade.log"))) {
      return all.map(Path::getParent).toList();
    }
  }
}
