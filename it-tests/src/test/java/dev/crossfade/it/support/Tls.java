package dev.crossfade.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** A certificate for {@code localhost}, and Hadoop's settings that serve and trust it. */
public final class Tls {
  private static final String PASSWORD = "changeit";
  private static final List<String> WEB_ADDRESSES =
      List.of(
          "dfs.namenode.http-address",
          "dfs.journalnode.http-address",
          "dfs.datanode.http.address",
          "dfs.federation.router.http-address",
          "yarn.resourcemanager.webapp.address",
          "yarn.nodemanager.webapp.address",
          "mapreduce.jobhistory.webapp.address");

  private Tls() {}

  /**
   * Has each web server speak only TLS, on the port that the sandbox gives it. The keys are those
   * of web addresses with a suffix, as in an HA pair. The caller closes the sandbox's new client.
   */
  public static Web demand(Sandbox sandbox, List<String> suffixedKeys) throws Exception {
    addCertificate(sandbox);
    for (List<String> keys : List.of(WEB_ADDRESSES, suffixedKeys)) {
      for (String key : keys) {
        sandbox.set(
            key.replace("http", "https").replace("webapp", "webapp.https"), "${" + key + "}");
      }
    }
    for (String service : List.of("dfs", "yarn", "mapreduce.jobhistory")) {
      sandbox.set(service + ".http.policy", "HTTPS_ONLY");
    }
    sandbox.set("hadoop.ssl.enabled.protocols", "TLSv1.2");
    Web web = new Web(ConfDirectory.at(sandbox.confDirectory()).forClients());
    sandbox.reachWebsBy(address -> new Endpoint(web, URI.create("https://" + address + "/")));
    return web;
  }

  public static void addCertificate(Sandbox sandbox) throws IOException, InterruptedException {
    String keys = sandbox.directory().resolve("keys.jks").toString();
    List<String> keytool =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
    keytool.addAll(
        List.of("-genkeypair -storetype jks -keyalg RSA -dname CN=localhost".split(" ")));
    keytool.addAll(List.of("-keystore", keys, "-storepass", PASSWORD, "-keypass", PASSWORD));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    sandbox
        .set("ssl.server.keystore.location", keys)
        .set("ssl.server.keystore.password", PASSWORD)
        .set("ssl.server.keystore.keypassword", PASSWORD)
        .set("ssl.client.truststore.location", keys)
        .set("ssl.client.truststore.password", PASSWORD);
  }
}
