package dev.crossfade.it.image;

import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.hdfs.Hdfs;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Kerberos;
import dev.crossfade.it.support.KeyStores;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code check-image} with several NameNodes, and with Kerberos. */
@Tag("extended")
class ImageCheckHaIT {
  /** The root, the counters and the two managers. */
  private static final int BARE_ENTRIES = 4;

  @Test
  void editsComeFromTheJournalNodes(@TempDir Path directory) throws Exception {
    try (Hdfs hdfs = new Hdfs(directory)) {
      Sandbox sandbox = hdfs.sandbox().set("dfs.namenode.delegation.token.always-use", "false");
      sandbox.addHaHdfs(OLD);
      hdfs.start();
      Checker checker = new Checker(directory, "--conf=" + sandbox.confDirectory());
      try (var files = hdfs.newClient()) {
        files.mkdirs(path("/before the failover"));
        Daemon upgraded = sandbox.standby(Role.NAME_NODE);
        upgraded.javaOptions(Hadoops.AGENT, KeyStores.FILTER).upgradeTo(NEW);
        sandbox.failOver(Role.NAME_NODE);
        sandbox.awaitWritable();
        files.mkdirs(path("/in the open segment"));
      }
      Daemon active = sandbox.active(Role.NAME_NODE);
      Daemon standby = sandbox.standby(Role.NAME_NODE);
      sandbox.first(Role.JOURNAL_NODE).kill();

      JsonNode up = json(checker.run(OLD, NEW, "--json"));
      assertThat(up.findValuesAsText("source")).containsExactly(nameOf(standby));
      assertThat(up.findPath("entries").asInt()).isEqualTo(BARE_ENTRIES + 2);

      standby.kill();
      assertThat(checker.pass(NEW, OLD, "--namenode=" + standby.setting("dfs.ha.namenode.id")))
          .contains(nameOf(active) + " (for " + nameOf(standby) + ", which is down)");

      // That NameNode has only the edits that it wrote itself.
      String names = "--storage=" + hdfs.storageOf(active);
      assertThat(checker.notChecked(NEW, OLD, names)).contains("no segment of edits holds");
      active.kill();
      Daemon journal = sandbox.all(Role.JOURNAL_NODE).get(1);
      Path edits = hdfs.find(journal, "/current/VERSION").get(0).getParent();
      assertThat(checker.run(NEW, OLD, names, "--storage=" + edits).succeed())
          .contains("lists " + (BARE_ENTRIES + 2) + " entries");
      assertThat(checker.notChecked(NEW, OLD)).contains("need an active NameNode");
    }
  }

  @Test
  void eachNameServiceIsChecked(@TempDir Path directory) throws Exception {
    try (Sandbox one = Sandbox.in(directory.resolve("one"));
        Sandbox two = Sandbox.in(directory.resolve("two"))) {
      Checker checker = new Checker(directory, "-Ddfs.nameservices=one,two");
      for (Sandbox sandbox : List.of(one, two)) {
        sandbox.add(Role.NAME_NODE, OLD);
        sandbox.start();
      }
      two.client(OLD).run("org.apache.hadoop.fs.FsShell", "-mkdir", "/only").succeed();
      String[] federation = {
        "--json",
        "-Ddfs.namenode.rpc-address.one=" + rpcAddressOf(one),
        "-Ddfs.namenode.rpc-address.two=" + rpcAddressOf(two),
        "-Ddfs.namenode.http-address.one=" + one.settings().get("dfs.namenode.http-address"),
        "-Ddfs.namenode.http-address.two=" + two.settings().get("dfs.namenode.http-address")
      };

      JsonNode both = json(checker.run(OLD, NEW, federation));
      assertThat(both)
          .extracting(result -> result.findPath("entries").asInt())
          .containsExactly(BARE_ENTRIES, BARE_ENTRIES + 1);

      one.first(Role.NAME_NODE).kill();
      Cli partly = checker.run(OLD, NEW, federation);
      assertThat(partly.exitCode()).isEqualTo(1);
      assertThat(new ObjectMapper().readTree(partly.out()).findValuesAsText("verdict"))
          .containsExactly("NOT_CHECKED", "PASSED");
    }
  }

  /** Carol is the superuser under another principal than the NameNode's, as operators are. */
  @Test
  void anAdministratorWithATicketMayCheck(@TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory);
        Kerberos kerberos = new Kerberos(sandbox)) {
      sandbox
          .set("hadoop.security.authorization", "true")
          .set("hadoop.security.auth_to_local", "RULE:[1:$1](carol)s/.*/hdfs/\nDEFAULT")
          .set("hadoop.user.group.static.mapping.overrides", "hdfs=;bob=supergroup")
          .set("dfs.cluster.administrators", "hdfs,carol");
      sandbox.addHaHdfs(OLD);
      sandbox.start();
      String web = "dfs.journalnode.http-address";
      Checker checker =
          new Checker(
              directory,
              "--conf=" + sandbox.confDirectory(),
              "--namenode=nn2",
              "-D" + web + "=" + sandbox.first(Role.JOURNAL_NODE).setting(web));
      String[] check = checker.arguments(OLD, NEW);

      assertThat(kerberos.crossfadeWithoutTicket(check).fail()).contains("kinit");
      assertThat(Checker.lastLineOf(kerberos.crossfade("bob", check), 1, "NOT CHECKED"))
          .contains("dfs.cluster.administrators");
      assertThat(Checker.lastLineOf(kerberos.crossfade("carol", check), 0, "PASSED"))
          .doesNotContain(" 0 edits");
      assertThat(sandbox.first(Role.JOURNAL_NODE).log()).contains("Authorization failed for carol");
    }
  }

  private static JsonNode json(Cli run) throws Exception {
    return new ObjectMapper().readTree(run.succeed());
  }

  private static String nameOf(Daemon nameNode) {
    return "NameNode " + nameNode.setting("dfs.namenode.rpc-address");
  }

  private static String rpcAddressOf(Sandbox sandbox) {
    return sandbox.settings().get("fs.defaultFS").replace("hdfs://", "");
  }
}
