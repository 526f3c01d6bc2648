package dev.crossfade.it.checks;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cluster.conf.SiteXml;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code crossfade diff} on directories, with the real jars of each version. */
@NoCluster
class DiffIT {
  private static final String OLD = "--home=" + Hadoops.OLD.home();
  private static final String NEW = "--home=" + Hadoops.NEW.home();

  @TempDir Path directory;

  /** By key, each difference as "KIND: A -> B". */
  private static Map<String, String> differences(Cli run) throws IOException {
    assertThat(run.err()).isEmpty();
    Map<String, String> found = new TreeMap<>();
    for (JsonNode difference : new ObjectMapper().readTree(run.out()).path("differences")) {
      found.put(
          difference.at("/a/key").asText(),
          difference.path("kind").asText()
              + ": "
              + difference.at("/a/value").asText()
              + " -> "
              + difference.at("/b/value").asText());
    }
    assertThat(run.exitCode()).isEqualTo(found.isEmpty() ? 0 : 1);
    return found;
  }

  private String site(String name, String properties) throws IOException {
    return SiteFiles.write(directory.resolve(name), SiteFiles.properties(properties)).toString();
  }

  @Test
  void oneDirectoryUnderTwoVersions() throws Exception {
    String site =
        site(
            "conf",
            """
            dfs.webhdfs.enabled=false
            dfs.namenode.acls.enabled=true
            dfs.namenode.rpc-address.main.nn1=localhost:1
            yarn.resourcemanager.zk-address=localhost:2
            hadoop.zk.timeout-ms=3000
            yarn.nodemanager.recovery.supervised=true
            vendor.own.key=1
            yarn.nodemanager.health-checker.script.timeout-ms=5000
            hadoop.security.group.mapping.ldap.bind.password.file=/etc/ldap
            dfs.client.read.shortcircuit=true
            dfs.web.authentication.kerberos.principal=HTTP/_HOST@EX.COM
            dfs.datanode.directoryscan.interval=6h
            """);
    Map<String, String> found =
        differences(Cli.run("diff", site, OLD, NEW, "--json", "--ignore", "fs\\.s3a\\..*"));
    assertThat(found)
        .containsEntry("dfs.namenode.fs-limits.max-blocks-per-file", "default: 1048576 -> 10000")
        .containsEntry(
            "yarn.resourcemanager.state-store.max-completed-applications", "default: 10000 -> 1000")
        .containsEntry("yarn.resourcemanager.zk-address", "renamed: localhost:2 -> localhost:2")
        .containsEntry("yarn.resourcemanager.zk-timeout-ms", "changed: 10000 -> 3000")
        .containsEntry("dfs.webhdfs.enabled", "only-a-reads: false -> false")
        .containsEntry("yarn.nodemanager.recovery.supervised", "only-b-reads: true -> true")
        .containsEntry("dfs.datanode.directoryscan.interval", "read-differently: 6h -> 6h")
        .doesNotContainKeys(
            "yarn.nodemanager.health-checker.script.timeout-ms",
            "hadoop.security.group.mapping.ldap.bind.password.file",
            "dfs.client.read.shortcircuit",
            "dfs.web.authentication.kerberos.principal",
            "hadoop.security.crypto.codec.classes.aes.ctr.nopadding",
            "dfs.heartbeat.interval",
            "dfs.namenode.checkpoint.period",
            "dfs.namenode.acls.enabled",
            "dfs.namenode.rpc-address.main.nn1",
            "fs.s3a.threads.max",
            "vendor.own.key");
  }

  @Test
  void twoDirectoriesDifferOnlyInWhatHadoopWouldNotice() throws Exception {
    String a =
        site(
            "a",
            """
            dfs.blocksize=134217728
            dfs.heartbeat.interval=60
            dfs.namenode.checkpoint.period=30
            dfs.replication=3
            fs.defaultFS=hdfs://main
            dfs.namenode.name.dir=one,two
            vendor.locked=1
            vendor.db.password=first-secret
            vendor.db.url=jdbc:x://app:${vendor.db.password}@db
            """);
    String b =
        site(
            "b/conf",
            "dfs.blocksize=128M;dfs.heartbeat.interval=1m;dfs.namenode.checkpoint.period=30m;dfs.namenode.name.dir=one"
                + " , two,");
    SiteFiles.writeFile(
        Path.of(b, "parts/more.xml"),
        """
        <property><name>name</name><value>main</value></property>
        <property><name>vendor.locked</name><value>1</value><final>true</final></property>
        """);
    Files.writeString(
        Path.of(b, "core-site.xml"),
        """
        \uFEFF<?xml version="1.0"?>
        <configuration xmlns:xi="http://www.w3.org/2001/XInclude">
          <!-- <property><name>dfs.replication</name><value>9</value></property> -->
          <xi:include href="parts/more.xml"/>
          <property><name>fs.default.name</name><value>hdfs://earlier</value></property>
          <property><name>fs.default.name</name><value>hdfs://${name}</value></property>
          <property><name>vendor.locked</name><value>2</value></property>
          <property><name>vendor.empty</name><value/></property>
          <property/>
          <property><name>vendor.db.password</name><value>second-secret</value></property>
          <property><name>vendor.db.url</name><value>plain ${vendor.db.password}</value></property>
        </configuration>
        """
            .replace("\n", "\r\n"));
    for (String home : List.of(OLD, NEW)) {
      Cli run = Cli.run("diff", a, directory.resolve("b").toString(), home, "--json");
      assertThat(run.out()).doesNotContain("-secret");
      Map<String, String> found = differences(run);
      if (home.equals(OLD)) {
        // 2.7 cannot read this unit at all.
        assertThat(found.remove("dfs.heartbeat.interval")).isEqualTo("changed: 60 -> 1m");
      }
      assertThat(found)
          .isEqualTo(
              Map.of(
                  "dfs.namenode.checkpoint.period", "changed: 30 -> 30m",
                  "name", "changed: null -> main",
                  "vendor.db.password", "changed: <redacted> -> <redacted>",
                  "vendor.db.url", "changed: jdbc:x://app:<redacted>@db -> plain <redacted>",
                  "vendor.locked", "changed: 1 -> 1"));
    }
  }

  /** Each key gets two spellings. The last word names the release lines that read them as one. */
  @Test
  void eachReleasesOwnCodeTellsHowAKeyIsRead() throws Exception {
    String[][] cases = {
      {"dfs.cluster.administrators", " hadoop", "hadoop", ""},
      {"yarn.admin.acl", "a,b g", "a, b g", ""},
      {"security.client.protocol.acl", "a,b g", "a, b g", ""},
      {"dfs.ha.fencing.methods", "sshfence\nshell(true)", "sshfence shell(true)", ""},
      {"io.file.buffer.size", "131072", "128k", ""},
      {"dfs.namenode.handler.count", "100", "100.0", ""},
      {"fs.permissions.umask-mode", "022", "22", ""},
      {"yarn.nodemanager.aux-services", "one,two", "one, two", ""},
      {"dfs.datanode.handler.count", "0x10", "016", "2 3"},
      {"yarn.nodemanager.vmem-pmem-ratio", "3", "3.0f", "2 3"},
      {"dfs.permissions.enabled", "FALSE", "false", "2 3"},
      {"yarn.nodemanager.health-checker.script.timeout-ms", "5000", " 5000 ", "2 3"},
      {"dfs.datanode.balance.bandwidthPerSec", "1048576", "1m", "3"},
      {"dfs.datanode.data.dir", "/a,/b", "/a\n/b", "3"},
    };
    for (int side = 1; side <= 2; side++) {
      Map<String, String> properties = new TreeMap<>();
      for (String[] spellings : cases) {
        properties.put(spellings[0], spellings[side]);
      }
      SiteFiles.writeFile(directory.resolve(side + "/mapred-site.xml"), SiteXml.of(properties));
    }
    for (var home : Map.of("2", OLD, "3", NEW).entrySet()) {
      Cli run = Cli.run("diff", directory + "/1", directory + "/2", home.getValue(), "--json");
      assertThat(differences(run))
          .as(home.getValue())
          .isEqualTo(
              Stream.of(cases)
                  .filter(spellings -> !spellings[3].contains(home.getKey()))
                  .collect(toMap(c -> c[0], c -> "changed: " + c[1] + " -> " + c[2])));
    }
  }

  /** The smaller heap cannot open the command's own jars, and the larger one those of the homes. */
  @Test
  void aSmallHeapGetsAMessageThatSaysHowToRaiseIt() throws Exception {
    for (String heap : List.of("-Xmx4m", "-Xmx16m")) {
      ProcessBuilder command = Cli.command("diff", site("conf", "dfs.replication=2"), OLD, NEW);
      command.environment().put("CROSSFADE_OPTS", heap);
      assertThat(Cli.run(command).fail()).contains("ran out of memory", "CROSSFADE_OPTS=-Xmx256m");
    }
  }

  @Test
  void exitCodesTellSameFromBrokenFromMisused() throws Exception {
    String good = site("good", "dfs.replication=2");
    String bad = site("bad", "dfs.replication=2");
    Files.writeString(
        Path.of(bad, "yarn-site.xml"), "<configuration>\n<property>\n</configuration>\n");
    assertThat(Cli.run("diff", good, good).succeed()).endsWith("No differences.\n");
    assertThat(Cli.run("diff", good, bad).fail()).contains(bad + "/yarn-site.xml, line 3");
    assertThat(Cli.run("diff", good, OLD).exitCode()).isEqualTo(2);
  }
}
