package dev.crossfade.it.hive;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static dev.crossfade.it.support.Hadoops.OLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.engines.Result;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Unmodified Hive with a remote metastore, and its jobs on YARN under Hadoop 3. */
@Tag("extended")
class HiveClusterIT {
  private static final String CORE = "hive/core.sql";

  /** Hadoop's Avro comes before Hive's in a task. */
  private static final String AVRO =
      """
      create table sales (name varchar(2), amount decimal(9,2)) stored as avro;
      insert into table sales values ('ann', 10.51), ('zoe', null);
      select name, sum(amount) from sales group by name;\
      """;

  @Nested
  class Hive1On33 extends Queries {
    Hive1On33() {
      super("1.2.1", "3.3.6");
    }

    @Test
    void withoutItsPatchATaskDies() {
      String off = "set mapred.child.env=CROSSFADE_PATCHES_OFF=hive-version;";

      assertThatThrownBy(() -> host(hive, OLD).cli(off, CORE))
          .hasMessageContaining("Unrecognized Hadoop major version number: " + hadoop);
    }
  }

  @Nested
  class Hive2On33 extends Queries {
    Hive2On33() {
      super("2.1.1", "3.3.6");
    }

    @Test
    void itFindsAFilesId() throws Exception {
      String program = FileId.class.getName();

      assertThatThrownBy(() -> host(hive, hadoop).withAgent("=off=hive-shims").rowsOf(program))
          .hasMessageContaining("IncompatibleClassChangeError");
      assertThat(host(hive, hadoop).withAgent().rowsOf(program))
          .isEqualTo(host(hive, OLD).rowsOf(program))
          .hasSize(1);
    }
  }

  @Nested
  class Hive1On34 extends Queries {
    Hive1On34() {
      super("1.2.1", "3.4.1");
    }
  }

  @Nested
  class Hive2On34 extends Queries {
    Hive2On34() {
      super("2.1.1", "3.4.1");
    }

    @Test
    void patchedJarsRunOnTheOldRuntime() throws Exception {
      HiveHost host = host(hive.patchedInto(directory), hadoop);
      String onHadoop2 = "set tez.am.launch.env=CROSSFADE_RUNTIME=hadoop2;";

      assertThat(host.cli(onHadoop2, using("tez"), CORE)).isEqualTo(expected);
      newContainers().ranOn("hadoop2", OLD.version());
    }
  }

  @TestInstance(Lifecycle.PER_CLASS)
  abstract static class Queries {
    final HiveRelease hive;
    final Distribution hadoop;
    private final Set<Path> seenContainers = new HashSet<>();
    Path directory;
    private Sandbox sandbox;
    private Daemon node;
    private String metastore;
    private String server;
    List<String> expected;

    Queries(String hive, String hadoop) {
      this.hive = HiveRelease.of(hive);
      this.hadoop = Hadoops.release(hadoop);
    }

    @BeforeAll
    void start(@TempDir Path temporary) throws Exception {
      directory = temporary;
      expected = HiveHost.rowsOnHadoop2(hive, directory.resolve("local"), CORE);
      assertThat(expected).contains("ann\t2\t11.52\t2016-01-05", "region=east");
      sandbox = Sandbox.in(directory.resolve("cluster"));
      String proxy = "hadoop.proxyuser." + System.getProperty("user.name");
      sandbox.set(proxy + ".hosts", "*").set(proxy + ".groups", "*");
      sandbox.set("yarn.nodemanager.resource.memory-mb", "6144");
      sandbox.set("yarn.resourcemanager.am.max-attempts", "1");
      sandbox.set("yarn.app.mapreduce.am.admin-command-opts", "-verbose:class");
      for (String task : List.of("map", "reduce")) {
        sandbox.set("mapreduce." + task + ".maxattempts", "1");
        sandbox.set("mapreduce." + task + ".java.opts", "-verbose:class " + HiveHost.OPENS);
        // Hadoop 3's own default is one of the faults.
        sandbox.unset("mapreduce." + task + ".memory.mb");
      }
      sandbox.addMasters(hadoop);
      sandbox.first(Role.NAME_NODE).javaOptions(AGENT);
      sandbox.add(Role.HISTORY_SERVER, hadoop);
      node =
          new PluginInstaller(Hadoops.PLUGIN_JAR, OLD, hadoop)
              .installOn(sandbox.add(Role.NODE_MANAGER, hadoop))
              .set("crossfade.default-runtime", "hadoop3");
      sandbox.start();
      metastore = new HiveHost(sandbox, hive, hadoop).withAgent().startMetastore();
      server = host(hive, hadoop).withAgent().startServer();
    }

    @AfterAll
    void stop() {
      sandbox.close();
    }

    HiveHost host(HiveRelease lib, Distribution client) throws IOException {
      HiveHost host = new HiveHost(sandbox, lib, client).withJars(Tez.JARS);
      Tez.onClustersHadoop(sandbox).forEach(host::set);
      // As each release's own script has it.
      if (lib.version().startsWith("1.")) {
        host.withHadoopFirst();
      }
      return host.set("hive.metastore.uris", metastore);
    }

    @BeforeEach
    void forgetEarlierContainers() throws IOException {
      newContainers();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mr", "tez"})
    void theCli(String engine) throws Exception {
      assertThat(host(hive, hadoop).withAgent().cli(using(engine), CORE)).isEqualTo(expected);
      newContainers().ranOn("hadoop3", hadoop.version());
    }

    @ParameterizedTest
    @ValueSource(strings = {"mr", "tez"})
    void hiveServer2(String engine) throws Exception {
      assertThat(host(hive, OLD).jdbc(server, using(engine), CORE)).isEqualTo(expected);
      newContainers().ranOn("hadoop3", hadoop.version());
    }

    @Test
    void aHostStillOnHadoop2NeedsNothing() throws Exception {
      assertThat(host(hive, OLD).cli(AVRO)).containsExactly("an\t10.51", "zo\tNULL");
      assertThat(newContainers().ranOn("hadoop3", hadoop.version()).logs())
          .allMatch(log -> log.matches("(?s).*patches applied: [^;]*hive-version.*"));
    }

    static String using(String engine) {
      return "set hive.execution.engine=" + engine + ";";
    }

    Result newContainers() throws IOException {
      Path logs = node.confDirectory().resolveSibling("userlogs");
      try (Stream<Path> all = Files.find(logs, 3, (file, any) -> file.endsWith("crossfade.log"))) {
        return new Result(List.of(), all.map(Path::getParent).filter(seenContainers::add).toList());
      }
    }
  }
}
