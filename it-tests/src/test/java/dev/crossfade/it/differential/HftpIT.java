package dev.crossfade.it.differential;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Kerberos;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.security.token.Token;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stock clients of Hadoop 2 use {@code hftp://} on an upgraded HDFS. */
@Tag("extended")
class HftpIT {
  @TempDir private Path directory;

  @Test
  void aNameNodeAnswersAsOnHadoop2() throws Exception {
    Map<String, Outcome> old = names(Hadoops.OLD);

    assertThat(names(Hadoops.NEW).get("hadoop fs -ls ${hftp}/").text()).contains("No such file");
    old.forEach(
        (name, outcome) ->
            assertThat(outcome.succeeded())
                .as("%s: %s", name, outcome)
                .isEqualTo(outcome.meantToSucceed()));
    for (String version : new String[] {"3.3.6", "3.4.1", "3.5.0"}) {
      Map<String, Outcome> patched = names(Hadoops.release(version), AGENT);
      assertSoftly(
          softly ->
              old.forEach(
                  (name, outcome) ->
                      softly
                          .assertThat(patched.get(name))
                          .as("%s on %s", name, version)
                          .isEqualTo(outcome)));
    }
  }

  private Map<String, Outcome> names(Distribution hadoop, String... options) throws Exception {
    try (Sandbox sandbox = sandbox().set("dfs.ls.limit", "4")) {
      sandbox.add(Role.NAME_NODE, hadoop).javaOptions(options);
      sandbox.start();
      return probe(sandbox, Hadoops.OLD, "names");
    }
  }

  @Test
  void withKerberosItAdmitsOnlyALoginOrAValidToken() throws Exception {
    try (Sandbox sandbox = sandbox();
        Kerberos kerberos = new Kerberos(sandbox)) {
      demandWebLogin(sandbox, kerberos);
      sandbox.add(Role.NAME_NODE, Hadoops.NEW).javaOptions(AGENT);
      sandbox.start();
      Map<String, Outcome> outcomes = assertAsMeant(probe(sandbox, Hadoops.OLD, "tokens"));
      String valid = outcomes.get("valid token").text();
      Token<?> altered = new Token<>();
      altered.decodeFromUrlString(valid);
      altered.getPassword()[0]++;

      assertThat(outcomes.get("renew as another").text()).contains("AccessControlException");
      assertThat(get(sandbox, "/listPaths/?delegation=" + valid))
          .startsWith("200")
          .contains("<directory");
      for (String token :
          new String[] {outcomes.get("cancelled token").text(), altered.encodeToUrlString()}) {
        assertThat(get(sandbox, "/listPaths/?delegation=" + token))
            .contains("<RemoteException")
            .doesNotContain("<directory");
      }
      assertThat(get(sandbox, "/listPaths/?ugi=hdfs")).startsWith("401");
      assertThat(get(sandbox, "/getDelegationToken?delegation=" + valid)).startsWith("401");
      assertThat(get(sandbox, "/conf?delegation=" + valid)).startsWith("401");
    }
  }

  @Test
  void withKerberosItTrustsNoNameEvenIfTheWebPagesDo() throws Exception {
    try (Sandbox sandbox = sandbox();
        Kerberos kerberos = new Kerberos(sandbox)) {
      sandbox.add(Role.NAME_NODE, Hadoops.NEW).javaOptions(AGENT);
      sandbox.start();

      assertThat(get(sandbox, "/listPaths/?user.name=hdfs"))
          .contains("HFTP needs a Kerberos login");
      assertThat(get(sandbox, "/getDelegationToken?user.name=hdfs")).isEqualTo("403 ");
    }
  }

  @Test
  void itRefusesWhatItCannotHonour() throws Exception {
    try (Sandbox sandbox = sandbox().set("dfs.web.authentication.host.allow.rules", "*,*,/open")) {
      sandbox.add(Role.NAME_NODE, Hadoops.NEW).javaOptions(AGENT);
      sandbox.start();

      assertThat(get(sandbox, "/listPaths/?ugi=alice")).contains("HFTP is off");
      assertThat(get(sandbox, "/listPaths/?recursive=yes"))
          .contains("no longer has the option recursive");
    }
  }

  @Test
  void readsWorkWithKerberosAlsoInATaskOnHadoop3() throws Exception {
    try (Sandbox sandbox = sandbox();
        Kerberos kerberos = new Kerberos(sandbox)) {
      demandWebLogin(sandbox, kerberos);
      startHdfs(sandbox, Hadoops.NEW, Hadoops.NEW);
      String token =
          assertAsMeant(probe(sandbox, Hadoops.OLD, "reads", "tokens")).get("valid token").text();

      assertAsMeant(probe(sandbox, Hadoops.OLD, token));
      assertThat(probe(sandbox, Hadoops.NEW, token).get("read as a task").text())
          .contains("No FileSystem for scheme");
      assertAsMeant(
          ProbedCluster.outcomesOf(
              sandbox, sandbox.client(Hadoops.NEW).addJavaOption(AGENT), HftpProbes.class, token));
    }
  }

  @Test
  void readsWorkBeforeAndAfterADataNodesUpgrade() throws Exception {
    Distribution older = Hadoops.release("2.10.2");
    Distribution newer = Hadoops.release("3.5.0");
    try (Sandbox sandbox = sandbox()) {
      startHdfs(sandbox, newer, older);
      assertAsMeant(probe(sandbox, older, "reads", "no token"));

      sandbox.first(Role.DATA_NODE).upgradeTo(newer);

      assertAsMeant(probe(sandbox, older, "reads", "no token"));
    }
  }

  private Sandbox sandbox() throws IOException {
    return Sandbox.in(Files.createTempDirectory(directory, "hdfs"));
  }

  /** The sandbox's own probe has no ticket. */
  private static void demandWebLogin(Sandbox sandbox, Kerberos kerberos) throws IOException {
    kerberos.demandWebLogin();
    sandbox.set("hadoop.http.authentication.kerberos.endpoint.whitelist", "/jmx");
  }

  private static void startHdfs(Sandbox sandbox, Distribution nameNode, Distribution dataNode)
      throws IOException {
    sandbox.add(Role.NAME_NODE, nameNode).javaOptions(AGENT);
    sandbox.add(Role.DATA_NODE, dataNode).javaOptions(AGENT);
    sandbox.start();
  }

  private static Map<String, Outcome> probe(Sandbox sandbox, Distribution client, Object... parts)
      throws Exception {
    return ProbedCluster.outcomesOf(sandbox, sandbox.client(client), HftpProbes.class, parts);
  }

  private static Map<String, Outcome> assertAsMeant(Map<String, Outcome> outcomes) {
    assertThat(outcomes)
        .isNotEmpty()
        .allSatisfy(
            (name, outcome) ->
                assertThat(outcome.succeeded() && !outcome.text().equals("false"))
                    .as("%s: %s", name, outcome.text())
                    .isEqualTo(outcome.meantToSucceed()));
    return outcomes;
  }

  /** The status and the body, for a caller who has no ticket. */
  private static String get(Sandbox sandbox, String path) throws Exception {
    URI page = URI.create("http://" + sandbox.settings().get("dfs.namenode.http-address") + path);
    HttpResponse<String> reply =
        HttpClient.newHttpClient()
            .send(HttpRequest.newBuilder(page).build(), HttpResponse.BodyHandlers.ofString(UTF_8));
    return reply.statusCode() + " " + reply.body();
  }
}
