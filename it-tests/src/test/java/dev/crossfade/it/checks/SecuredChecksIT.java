package dev.crossfade.it.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Kerberos;
import dev.crossfade.it.support.Tls;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Ports;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code doctor} and {@code diff} against an HDFS whose web servers demand TLS and SPNEGO. */
@Tag("extended")
class SecuredChecksIT {
  private static final String FILTERS = "hadoop.http.filter.initializers";
  private static final String OLD_HOME = "--home=" + Hadoops.OLD.home();
  private static final String NEW_HOME = "--home=" + Hadoops.NEW.home();
  private static final String LOGIN = "hadoop.http.authentication.type";
  private static final String HDFS_SERVER = "org.apache.hadoop.hdfs.server.";

  @Test
  void daemonsAreReadWithATicketAndTheSitesTrustStore(@TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory);
        Kerberos kerberos = new Kerberos(sandbox)) {
      String nameNode = Ports.nextAddress();
      String dataNode = Ports.nextAddress();
      kerberos.demandWebLogin();
      secureTheWeb(sandbox, nameNode, dataNode);
      // The sandbox's own probes speak neither protocol, so it starts only YARN.
      for (Role role : List.of(Role.RESOURCE_MANAGER, Role.NODE_MANAGER)) {
        sandbox
            .add(role, Hadoops.OLD)
            .set(FILTERS, "org.apache.hadoop.http.lib.StaticUserWebFilter")
            .set(LOGIN, "simple");
      }
      sandbox.client(Hadoops.OLD).run(HDFS_SERVER + "namenode.NameNode", "-format").succeed();
      sandbox
          .client(Hadoops.NEW)
          .addJavaOption(Hadoops.AGENT)
          .run(HDFS_SERVER + "namenode.NameNode");
      JavaProcess worker = sandbox.client(Hadoops.NEW).run(HDFS_SERVER + "datanode.DataNode");
      sandbox.start();
      await()
          .until(
              () ->
                  worker.output().contains("successfully registered with NN") || !worker.isAlive());

      String conf = "--conf=" + sandbox.confDirectory();
      String[] doctor = {"doctor", conf, OLD_HOME, NEW_HOME, "--ignore=daemon-start"};
      assertThat(kerberos.crossfadeWithoutTicket(doctor).fail()).contains("kinit");
      assertThat(kerberos.crossfade("alice", doctor).out())
          .contains(
              "1 x DataNode 3.3.6",
              "1 x NameNode 3.3.6",
              "ERROR sasl-qop",
              "On: DataNode " + dataNode)
          .contains("user yarn cannot write to", "hdfs dfs -chown -R yarn")
          .doesNotContain("unreachable");

      String[] diff = {"diff", "https://" + nameNode, "https://" + dataNode, conf};
      assertThat(kerberos.crossfade("alice", diff).out())
          .contains("B: the daemon at " + dataNode)
          .doesNotContain("changeit");
      assertThat(kerberos.crossfadeWithoutTicket(diff).fail()).contains("kinit");
      Path cluster = sandbox.directory().resolve("cluster.yaml");
      Files.writeString(
          cluster,
          "{conf: conf, old-home: %s, new-home: %s}"
              .formatted(Hadoops.OLD.home(), Hadoops.NEW.home()));
      String file = "--file=" + cluster;
      assertThat(
              kerberos
                  .crossfade(Kerberos.HDFS, "roll", "healthy", "localhost", "--on", "3.3", file)
                  .out())
          .containsPattern("namenode \\S+: yes")
          .containsPattern("datanode \\S+: no, .*agent");
      assertThat(
              kerberos
                  .crossfade(
                      Kerberos.HDFS, "roll", "safe-to-stop", "localhost", "--role=datanode", file)
                  .succeed())
          .contains("yes");
      Files.delete(sandbox.confDirectory().resolve("ssl-client.xml"));
      assertThat(kerberos.crossfade("alice", diff).fail()).contains("SSL");
    }
  }

  private static void secureTheWeb(Sandbox sandbox, String nameNode, String dataNode)
      throws Exception {
    Tls.addCertificate(sandbox);
    sandbox
        .unset("mapreduce.jobhistory.address")
        .unset("mapreduce.jobhistory.webapp.address")
        .set("dfs.http.policy", "HTTPS_ONLY")
        .set("dfs.namenode.https-address", nameNode)
        .set("dfs.datanode.https.address", dataNode)
        .set("dfs.datanode.address", "localhost:0")
        .set("dfs.datanode.ipc.address", "localhost:0")
        .set("dfs.datanode.http.address", "localhost:0")
        .set(FILTERS, "org.apache.hadoop.security.AuthenticationFilterInitializer")
        .set(
            "hadoop.http.authentication.signature.secret.file",
            Files.writeString(sandbox.directory().resolve("signature"), "test").toString());
  }
}
