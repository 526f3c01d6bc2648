package dev.crossfade.sandbox;

import dev.crossfade.cluster.home.Distribution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Matcher;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.apache.kerby.kerberos.kerb.server.KdcConfigKey;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/**
 * A KDC on loopback, and the settings that secure a sandbox with it. Clients run with the HDFS
 * superuser's ticket.
 */
public class Kdc implements AutoCloseable {
  /** The setting that names the keytab of every user, unless the roles are separated. */
  public static final String KEYTAB = "dfs.namenode.keytab.file";

  public static final String REALM = "SANDBOX.TEST";
  public static final String HDFS = "hdfs/localhost";
  public static final String YARN = "yarn/localhost";
  public static final String HIVE = "hive/localhost";

  /**
   * After {@link #separateRoles}, the user who runs this JVM. A secured shuffle serves only files
   * that the job's user owns, and the default executor runs every task as that one.
   */
  public static final String LOCAL_USER = "local-user";

  public static final Duration USUAL_LIFETIME = Duration.ofHours(1);

  private static final String[] PRINCIPALS = {
    HDFS, YARN, "HTTP/localhost", HIVE, LOCAL_USER, "alice", "bob", "carol"
  };
  private static final String GROUPS = "hadoop.user.group.static.mapping.overrides";
  private static final String OTHER_GROUPS = "yarn=;hive=;alice=;bob=etl;carol=";
  private static final String STAGING = "/tmp/hadoop-yarn/staging";

  private final Sandbox sandbox;
  private final SimpleKdcServer kdc;
  private final Path keytab;
  private final Path realmSettings;

  /** To be called before any daemon starts. */
  public Kdc(Sandbox sandbox) throws IOException, KrbException {
    this.sandbox = sandbox;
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
    secure();
  }

  private void startKdc() throws KrbException {
    kdc.init();
    kdc.start();
    // Kerby points this JVM at its realm, which would outlast the sandbox.
    System.clearProperty("java.security.krb5.conf");
  }

  private void secure() throws IOException {
    sandbox
        .set("hadoop.security.authentication", "kerberos")
        .set(GROUPS, "hdfs=;" + OTHER_GROUPS)
        .set("dfs.block.access.token.enable", "true")
        .set("dfs.data.transfer.protection", "integrity")
        // This waives HTTPS, which the sandbox's probes do not speak. SASL stays on.
        .set("ignore.secure.ports.for.testing", "true");
    login("dfs.namenode.kerberos.principal", HDFS, KEYTAB);
    login("dfs.journalnode.kerberos.principal", HDFS, "dfs.journalnode.keytab.file");
    for (String daemon : Arrays.asList("dfs.namenode", "dfs.journalnode")) {
      sandbox.set(daemon + ".kerberos.internal.spnego.principal", "HTTP/localhost@" + REALM);
    }
    login("mapreduce.jobhistory.principal", HDFS, "mapreduce.jobhistory.keytab");
    login("dfs.datanode.kerberos.principal", HDFS, "dfs.datanode.keytab.file");
    login(
        "dfs.web.authentication.kerberos.principal",
        "HTTP/localhost",
        "dfs.web.authentication.kerberos.keytab");
    for (String daemon : Arrays.asList("yarn.resourcemanager", "yarn.nodemanager")) {
      login(daemon + ".principal", YARN, daemon + ".keytab");
    }
  }

  private void login(String nameKey, String name, String keytabKey) throws IOException {
    sandbox.set(nameKey, name + "@" + REALM).set(keytabKey, keytab.toString());
  }

  /** Makes the web servers ask for a ticket, as Hadoop 3 needs to transfer images and edits. */
  public final void demandWebLogin() throws IOException {
    String web = "hadoop.http.authentication.";
    sandbox.set(web + "type", "kerberos");
    login(web + "kerberos.principal", "HTTP/localhost", web + "kerberos.keytab");
  }

  /**
   * Gives each role a principal and a keytab of its own, which map to the users {@code hdfs},
   * {@code yarn} and {@code mapred}. To be called before any daemon starts. A history server can
   * then start only after {@link #prepareForJobs}.
   */
  public final void separateRoles() throws IOException, KrbException {
    addRole("nn", "dfs.namenode.kerberos.principal", "dfs.namenode.keytab.file");
    addRole("jn", "dfs.journalnode.kerberos.principal", "dfs.journalnode.keytab.file");
    addRole("dn", "dfs.datanode.kerberos.principal", "dfs.datanode.keytab.file");
    addRole("rm", "yarn.resourcemanager.principal", "yarn.resourcemanager.keytab");
    addRole("nm", "yarn.nodemanager.principal", "yarn.nodemanager.keytab");
    addRole("jhs", "mapreduce.jobhistory.principal", "mapreduce.jobhistory.keytab");
    String user = Matcher.quoteReplacement(System.getProperty("user.name"));
    sandbox
        .set(
            "hadoop.security.auth_to_local",
            String.join(
                "\n",
                "RULE:[2:$1](nn|jn|dn)s/.*/hdfs/",
                "RULE:[2:$1](rm|nm)s/.*/yarn/",
                "RULE:[2:$1](jhs)s/.*/mapred/",
                "RULE:[1:$1](" + LOCAL_USER + ")s/.*/" + user + "/",
                "DEFAULT"))
        // A NameNode gives its image only to its own full principal and these users.
        .set("dfs.cluster.administrators", "hdfs")
        // From 2.7.4 on, a DataNode obeys only its own full principal and this group.
        .set(GROUPS, "hdfs=supergroup;mapred=mapred;" + OTHER_GROUPS);
  }

  private void addRole(String role, String nameKey, String keytabKey)
      throws IOException, KrbException {
    String principal = role + "/localhost@" + REALM;
    Path own = keytab.resolveSibling(role + ".keytab");
    kdc.createPrincipal(principal);
    kdc.exportPrincipal(principal, own.toFile());
    sandbox.set(nameKey, principal).set(keytabKey, own.toString());
  }

  /**
   * Makes the directories that only the superuser can, once HDFS runs, with the shared one open to
   * all. From then on, clients run with the ticket of {@link #LOCAL_USER}.
   */
  public final void prepareForJobs(Distribution client, String shared)
      throws IOException, KrbException {
    sandbox.awaitWritable();
    shell(client, "-mkdir", "-p", "/crossfade", STAGING + "/history", shared).succeed();
    for (JavaProcess change :
        Arrays.asList(
            shell(client, "-chown", "yarn", "/crossfade"),
            shell(client, "-chown", "mapred:mapred", STAGING + "/history"),
            shell(client, "-chmod", "1777", "/tmp", STAGING, shared))) {
      change.succeed();
    }
    kinit(LOCAL_USER, sandbox.directory().resolve(Client.TICKET_CACHE));
  }

  private JavaProcess shell(Distribution client, String... command) throws IOException {
    return sandbox.client(client).run("org.apache.hadoop.fs.FsShell", command);
  }

  /** The keytab of every principal but those of {@link #separateRoles}. */
  public final Path keytab() {
    return keytab;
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
