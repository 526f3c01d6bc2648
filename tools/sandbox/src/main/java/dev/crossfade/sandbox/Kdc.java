package dev.crossfade.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.apache.kerby.kerberos.kerb.server.KdcConfigKey;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/**
 * A KDC on loopback, and the settings that secure a sandbox with it. Clients run with the HDFS
 * superuser's ticket.
 */
public class Kdc implements AutoCloseable {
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
  private final Path keytab;
  private final Path realmSettings;

  /** To be called before any daemon starts. */
  public Kdc(Sandbox sandbox) throws IOException, KrbException {
    Path directory = Files.createDirectories(sandbox.directory().resolve("kdc"));
    keytab = directory.resolve("keytab");
    realmSettings = sandbox.directory().resolve(Jvms.KERBEROS_SETTINGS);
    kdc = new SimpleKdcServer();
    kdc.setWorkDir(directory.toFile());
    kdc.setKdcRealm(REALM);
    kdc.setKdcHost("localhost");
    kdc.setAllowUdp(false);
    kdc.setKdcTcpPort(Ports.next());
    startKdc();
    kdc.createAndExportPrincipals(keytab.toFile(), PRINCIPALS);
    issueTicketsFor(USUAL_LIFETIME);
    Files.write(
        realmSettings,
        Arrays.asList(
            "[libdefaults]",
            "  default_realm = " + REALM,
            "  udp_preference_limit = 1",
            "  dns_lookup_kdc = false",
            "[realms]",
            "  " + REALM + " = {",
            "    kdc = localhost:" + kdc.getKdcTcpPort(),
            "  }"));
    kinit(HDFS, sandbox.directory().resolve(Client.TICKET_CACHE));
    secure(sandbox);
  }

  private void startKdc() throws KrbException {
    kdc.init();
    kdc.start();
    // Kerby points this JVM at its realm, which would outlast the sandbox.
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
    login(sandbox, "dfs.journalnode.kerberos.principal", HDFS, "dfs.journalnode.keytab.file");
    for (String daemon : Arrays.asList("dfs.namenode", "dfs.journalnode")) {
      sandbox.set(daemon + ".kerberos.internal.spnego.principal", "HTTP/localhost@" + REALM);
    }
    login(sandbox, "mapreduce.jobhistory.principal", HDFS, "mapreduce.jobhistory.keytab");
    login(sandbox, "dfs.datanode.kerberos.principal", HDFS, "dfs.datanode.keytab.file");
    login(
        sandbox,
        "dfs.web.authentication.kerberos.principal",
        "HTTP/localhost",
        "dfs.web.authentication.kerberos.keytab");
    for (String daemon : Arrays.asList("yarn.resourcemanager", "yarn.nodemanager")) {
      login(sandbox, daemon + ".principal", YARN, daemon + ".keytab");
    }
  }

  private void login(Sandbox sandbox, String nameKey, String name, String keytabKey)
      throws IOException {
    sandbox.set(nameKey, name + "@" + REALM).set(keytabKey, keytab.toString());
  }

  /** Sets the lifetime of the tickets that are issued from now on. */
  public final void issueTicketsFor(Duration lifetime) {
    kdc.getKdcConfig().setLong(KdcConfigKey.MAXIMUM_TICKET_LIFETIME, lifetime.getSeconds());
  }

  /** Writes a ticket into a file cache. */
  public final void kinit(String principal, Path cache) throws KrbException {
    KrbClient client = kdc.getKrbClient();
    client.storeTicket(client.requestTgt(principal + "@" + REALM, keytab.toFile()), cache.toFile());
  }

  /** The file for {@code java.security.krb5.conf}. */
  public final Path realmSettings() {
    return realmSettings;
  }

  @Override
  public void close() throws KrbException {
    kdc.stop();
  }
}
