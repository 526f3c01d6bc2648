package dev.crossfade.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.conf.SiteXml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A certificate for {@code localhost}, and Hadoop's files that serve and trust it. */
public final class Tls {
  private static final String PASSWORD = "changeit";

  private Tls() {}

  /** Writes {@code ssl-server.xml} and {@code ssl-client.xml}, with the keys beside them. */
  public static void writeFiles(Path directory) throws IOException, InterruptedException {
    String keys = directory.resolve("keys.jks").toString();
    List<String> keytool =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
    keytool.addAll(
        List.of("-genkeypair -storetype jks -keyalg RSA -dname CN=localhost".split(" ")));
    keytool.addAll(List.of("-keystore", keys, "-storepass", PASSWORD, "-keypass", PASSWORD));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    write(
        directory.resolve("ssl-server.xml"),
        Map.of(
            "ssl.server.keystore.location", keys,
            "ssl.server.keystore.password", PASSWORD,
            "ssl.server.keystore.keypassword", PASSWORD));
    write(
        directory.resolve("ssl-client.xml"),
        Map.of("ssl.client.truststore.location", keys, "ssl.client.truststore.password", PASSWORD));
  }

  private static void write(Path file, Map<String, String> settings) throws IOException {
    Files.writeString(file, "<configuration>" + SiteXml.of(settings) + "</configuration>");
  }
}
