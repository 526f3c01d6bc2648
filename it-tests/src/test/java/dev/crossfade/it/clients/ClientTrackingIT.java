package dev.crossfade.it.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients with and without the agent, against a NameNode without it and then with it. */
class ClientTrackingIT {
  private static final String CONTEXT = "HIVE_QUERY_ID:7";

  /** A client, and the versions of its three calls on a NameNode of Hadoop 2 and of Hadoop 3. */
  private record AuditedClient(String name, Caller caller, List<String> on2, List<String> on3) {}

  @Test
  void theMainPair(@TempDir Path directory) throws Exception {
    check(directory, List.of("3.3.6"), List.of("2.7.3"), List.of("3.3.6"));
  }

  @Test
  @Tag("extended")
  void everyClientOnEveryNameNode(@TempDir Path directory) throws Exception {
    List<String> all = List.of("2.7.3", "2.10.2", "3.3.6", "3.4.1", "3.5.0");
    check(directory, all, all, all);
  }

  private static void check(
      Path directory, List<String> nameNodes, List<String> withAgent, List<String> stock)
      throws Exception {
    try (Sandbox clients = Sandbox.in(directory.resolve("clients"))) {
      clients.start();
      List<AuditedClient> audited = new ArrayList<>();
      for (String version : withAgent) {
        List<String> exact = Collections.nCopies(3, version);
        Caller caller = Caller.start(clients, Hadoops.release(version), Hadoops.AGENT);
        audited.add(new AuditedClient("agent-" + version, caller, exact, exact));
      }
      for (String version : stock) {
        List<String> unknown = Collections.nCopies(3, "unknown");
        List<String> on3 = version.startsWith("3") ? List.of("unknown", "3.x", "3.x") : unknown;
        Caller caller = Caller.start(clients, Hadoops.release(version));
        audited.add(new AuditedClient("stock-" + version, caller, unknown, on3));
      }
      assertAll(
          nameNodes.stream()
              .map(version -> () -> checkNameNode(directory.resolve(version), version, audited)));
    }
  }

  private static void checkNameNode(Path directory, String version, List<AuditedClient> audited)
      throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      sandbox.set("dfs.permissions.enabled", "false").set("hadoop.caller.context.enabled", "true");
      sandbox.set("hadoop.proxyuser.hive.hosts", "*").set("hadoop.proxyuser.hive.users", "*");
      Daemon nameNode = sandbox.add(Role.NAME_NODE, Hadoops.release(version));
      sandbox.start();
      String stock = visitAll(nameNode, audited, "/before");
      assertThat(stock).doesNotContainPattern("(?m)\tversion=[^9]").contains("\nsecond\033line");
      nameNode.javaOptions(Hadoops.AGENT).restart();
      sandbox.awaitWritable();
      String patched = visitAll(nameNode, audited, "/after");

      for (AuditedClient client : audited) {
        List<String> versions = version.startsWith("2") ? client.on2() : client.on3();
        List<String> before = linesAbout("/before/" + client.name() + " x", stock);
        assertThat(linesAbout("/after/" + client.name() + " x", patched))
            .as("%s on %s", client.name(), version)
            .containsExactlyElementsOf(
                IntStream.range(0, 3)
                    .mapToObj(i -> before.get(i) + "\tversion=" + versions.get(i))
                    .toList());
        assertThat(linesAbout("/after/" + client.name() + ".txt", patched))
            .isNotEmpty()
            .allMatch(line -> line.endsWith("\tversion=" + versions.get(2)));
      }
      assertThat(patched.contains("\tcallerContext=" + CONTEXT))
          .isEqualTo(!version.equals("2.7.3"));
      assertThat(linesAbout("/after/web", patched))
          .isNotEmpty()
          .allMatch(line -> line.matches(".*\tproto=webhdfs.*\tversion=unknown"));
      checkReport(patched, audited.size());
    }
  }

  /** Returns the audit lines, and whatever else a client's text has made of them. */
  private static String visitAll(Daemon nameNode, List<AuditedClient> audited, String root)
      throws Exception {
    String hdfs = nameNode.setting("fs.defaultFS");
    for (AuditedClient client : audited) {
      String path = root + "/" + client.name();
      client.caller().visit(hdfs, "alice via hive", path + " x", CONTEXT);
      client.caller().create(hdfs, "bob", path + ".txt");
      client.caller().visit(hdfs, Caller.ODD, path + Caller.ODD, Caller.ODD);
    }
    audited
        .get(audited.size() - 1)
        .caller()
        .visit(
            "webhdfs://" + nameNode.setting("dfs.namenode.http-address"), "bob", root + "/web", "");
    return nameNode
        .log()
        .lines()
        .filter(line -> line.contains(".audit: ") || line.matches("second.*\t(ip|dst|proto)=.*"))
        .collect(joining("\n"));
  }

  /** Without what differs between two runs: the time, the root and the client's port. */
  private static List<String> linesAbout(String path, String log) {
    return log.lines()
        .filter(line -> line.contains("\tsrc=" + path + "\t"))
        .map(line -> line.replaceAll("^.*audit: |/before|/after|clientPort:\\d+", ""))
        .toList();
  }

  private static void checkReport(String log, int audited) throws Exception {
    assertThat(log.lines())
        .allMatch(line -> line.matches("\\d{4}-.*audit: allowed=true(\t\\w+=[^\t\033]*){8,9}"))
        .noneMatch(line -> line.contains("\tversion=9.9"));

    Process report = Cli.command("clients", "--csv", "--by", "version,user", "-").start();
    try (OutputStream in = report.getOutputStream()) {
      in.write(log.getBytes(UTF_8));
    }
    List<String> rows = report.inputReader().lines().toList();
    assertThat(report.errorReader().lines())
        .containsExactly("Calls: " + log.lines().count() + ". Unreadable lines: 0.");
    assertThat(report.waitFor()).isOne();
    assertThat(rows).anyMatch(row -> row.matches("must move,2.7.3,alice,hive,3,20.*"));
    assertThat(
            rows.stream()
                .map(row -> row.split(","))
                .filter(cells -> cells[2].equals("a\\tversion=9.9\\nsecond\\u001Bline"))
                .mapToInt(cells -> Integer.parseInt(cells[4])))
        .satisfies(
            calls -> assertThat(calls.stream().mapToInt(n -> n).sum()).isEqualTo(3 * audited));
  }
}
