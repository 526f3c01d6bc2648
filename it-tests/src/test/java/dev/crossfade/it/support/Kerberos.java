package dev.crossfade.it.support;

import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Jvms;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.server.KdcConfigKey;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/**
 * A KDC on loopback, and the settings that secure a sandbox with it. Clients run with the HDFS
 * superuser's ticket. Hadoop's login is static, so the tests' own JVM never logs in.
 */
public final class Kerberos implements AutoCloseable {
  /** The setting that names the keytab of every user. */
  public static final String KEYTAB = "dfs.namenode.keytab.file";

  public static final String HDFS = "hdfs/localhost";
  public static final String YARN = "yarn/localhost";
  public static final Duration USUAL_LIFETIME = Duration.ofHours(1);

  private static final String REALM = "SANDBOX.TEST";
  private static final String[] PRINCIPALS = {
    HDFS, YARN, "HTTP/localhost", "alice", "bob", "carol"
  };

  private final SimpleKdcServer kdc;
  private final Path folder;
  private final Path keytab;
  private final Path realmSettings;

  /** To be called before any daemon starts. */
  public Kerberos(Sandbox sandbox) throws IOException, KrbException {
    folder = Files.createDirectories(sandbox.folder().resolve("kdc"));
    keytab = folder.resolve("keytab");
    realmSettings = sandbox.folder().resolve(Jvms.KERBEROS_SETTINGS);
    kdc = new SimpleKdcServer();
    kdc.setWorkDir(folder.toFile());
    kdc.setKdcRealm(REALM);
    kdc.setKdcHost("localhost");
    kdc.setAllowUdp(false);
    kdc.setKdcTcpPort(freePort());
    startKdc();
    kdc.createAndExportPrincipals(keytab.toFile(), PRINCIPALS);
    issueTicketsFor(USUAL_LIFETIME);
    Files.writeString(
        realmSettings,
        """
        [libdefaults]
          default_realm = %1$s
          udp_preference_limit = 1
          dns_lookup_kdc = false
        [realms]
          %1$s = {
            kdc = localhost:%2$d
          }
        """
            .formatted(REALM, kdc.getKdcTcpPort()));
    kinit(HDFS, sandbox.folder().resolve(Client.TICKET_CACHE));
    secure(sandbox);
  }

  private static int freePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }

  private void startKdc() throws KrbException {
    kdc.init();
    kdc.start();
    // Kerby points this JVM at its realm, which would outlast the test.
    System.clearProperty("java.security.krb5.conf");
  }

  private void secure(Sandbox sandbox) throws IOException {
    sandbox
        .set("hadoop.security.authentication", "kerberos")
        .set("hadoop.user.group.static.mapping.overrides", "hdfs=;yarn=;alice=;bob=etl;carol=")
        .set("dfs.block.access.token.enable", "true")
        .set("dfs.data.transfer.protection", "integrity")
        // This waives HTTPS, which the sandbox's probes do not speak. SASL stays on.
        .set("ignore.secure.ports.for.testing", "true");
    login(sandbox, "dfs.namenode.kerberos.principal", HDFS, KEYTAB);
    login(sandbox, "dfs.datanode.kerberos.principal", HDFS, "dfs.datanode.keytab.file");
    login(
        sandbox,
        "dfs.web.authentication.kerberos.principal",
        "HTTP/localhost",
        "dfs.web.authentication.kerberos.keytab");
    for (String daemon : List.of("yarn.resourcemanager", "yarn.nodemanager")) {
      login(sandbox, daemon + ".principal", YARN, daemon + ".keytab");
    }
  }

  private void login(Sandbox sandbox, String nameKey, String name, String keytabKey)
      throws IOException {
    sandbox.set(nameKey, name + "@" + REALM).set(keytabKey, keytab.toString());
  }

  /** Sets the lifetime of the tickets that are issued from now on. */
  public void issueTicketsFor(Duration lifetime) {
    kdc.getKdcConfig().setLong(KdcConfigKey.MAXIMUM_TICKET_LIFETIME, lifetime.toSeconds());
  }

  /** Runs {@code crossfade} as an operator does after {@code kinit}. */
  public Cli crossfade(String principal, String... arguments) throws Exception {
    Path cache = folder.resolve("tickets-" + UUID.randomUUID());
    kinit(principal, cache);
    return crossfade(cache, arguments);
  }

  public Cli crossfadeWithoutTicket(String... arguments) throws Exception {
    return crossfade(folder.resolve("no-tickets"), arguments);
  }

  private Cli crossfade(Path cache, String... arguments) throws Exception {
    ProcessBuilder command = Cli.command(arguments);
    command.environment().put("KRB5CCNAME", cache.toString());
    command.environment().put("CROSSFADE_OPTS", "-Djava.security.krb5.conf=" + realmSettings);
    return Cli.run(command);
  }

  private void kinit(String principal, Path cache) throws KrbException {
    var client = kdc.getKrbClient();
    client.storeTicket(client.requestTgt(principal + "@" + REALM, keytab.toFile()), cache.toFile());
  }

  @Override
  public void close() throws KrbException {
    kdc.stop();
  }
}
