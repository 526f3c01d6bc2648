package dev.crossfade.it.support;

import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.FreePorts;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Ports;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.Wait;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Hadoop 3's servers that a sandbox has no role for. They end with the sandbox. */
public final class ExtraServers {
  private static final String ROUTER = "dfs.federation.router.";

  private ExtraServers() {}

  /** Starts a KMS, and points the sandbox at it. Anyone may manage keys. It does not wait. */
  public static void startKms(Sandbox sandbox, Map<String, String> keyAcls) throws IOException {
    Path directory = Files.createDirectories(sandbox.directory().resolve("kms"));
    int port = FreePorts.next();
    write(
        directory.resolve("kms-site.xml"),
        Map.of(
            "hadoop.kms.http.host",
            "localhost",
            "hadoop.kms.http.port",
            String.valueOf(port),
            "hadoop.kms.key.provider.uri",
            "jceks://file@" + directory.resolve("keys.jceks")));
    Map<String, String> acls = new HashMap<>(keyAcls);
    List.of("MANAGEMENT", "GENERATE_EEK", "READ")
        .forEach(operation -> acls.put("whitelist.key.acl." + operation, "*"));
    write(directory.resolve("kms-acls.xml"), acls);
    write(directory.resolve("core-site.xml"), Map.of());
    for (String key :
        List.of("dfs.encryption.key.provider.uri", "hadoop.security.key.provider.path")) {
      sandbox.set(key, "kms://http@localhost:" + port + "/kms");
    }
    clientWith(sandbox, "hadoop-kms")
        .addJar(MavenRepository.jar("org.slf4j:jul-to-slf4j:1.7.36"))
        .addJavaOption("-Dkms.config.dir=" + directory)
        .addJavaOption("-Dlog4j.configuration=log4j.properties")
        .run("org.apache.hadoop.crypto.key.kms.server.KMSWebServer");
  }

  /**
   * Starts a Router before the sandbox's NameNode, with one mount point. Returns its URI.
   *
   * @param defaultNameService whether other paths go to that NameNode too
   */
  public static String startRouter(
      Sandbox sandbox, boolean defaultNameService, String mountPoint, String target)
      throws IOException {
    Path directory = Files.createTempDirectory(sandbox.directory(), "router");
    String address = Ports.nextAddress();
    Map<String, String> site = new HashMap<>();
    site.put("dfs.nameservices", "ns0");
    site.put(
        "dfs.namenode.rpc-address.ns0",
        sandbox.settings().get("fs.defaultFS").replace("hdfs://", ""));
    site.put("dfs.namenode.http-address.ns0", sandbox.settings().get("dfs.namenode.http-address"));
    site.put(ROUTER + "rpc-address", address);
    site.put(ROUTER + "admin-address", Ports.nextAddress());
    site.put(ROUTER + "monitor.namenode", "ns0");
    site.put(ROUTER + "default.nameserviceId", "ns0");
    site.put(ROUTER + "default.nameservice.enable", String.valueOf(defaultNameService));
    site.put(ROUTER + "cache.ttl", "500ms");
    site.put(ROUTER + "heartbeat.interval", "500");
    site.put(
        ROUTER + "store.driver.class",
        "org.apache.hadoop.hdfs.server.federation.store.driver.impl.StateStoreFileImpl");
    site.put(ROUTER + "store.driver.file.directory", directory.resolve("store").toString());
    List.of("http", "safemode", "monitor.localnamenode", "mount-table.cache")
        .forEach(part -> site.put(ROUTER + part + ".enable", "false"));
    write(directory.resolve("hdfs-rbf-site.xml"), site);
    Client client = clientWith(sandbox, "hadoop-hdfs-rbf").addJar(directory);
    JavaProcess router = client.run("org.apache.hadoop.hdfs.server.federation.router.DFSRouter");
    Wait.until(
        "the Router", () -> !router.isAlive() || router.output().contains("Router RPC up at"));
    Wait.until(
        "the mount point",
        () ->
            !router.isAlive()
                || client
                        .run(
                            "org.apache.hadoop.hdfs.tools.federation.RouterAdmin",
                            "-add",
                            mountPoint,
                            "ns0",
                            target)
                        .exitCode()
                    == 0);
    if (!router.isAlive()) {
      throw new IOException(router.output());
    }
    return "hdfs://" + address;
  }

  private static Client clientWith(Sandbox sandbox, String artifact) {
    return sandbox
        .client(Hadoops.NEW)
        .addJar(MavenRepository.jar("org.apache.hadoop:" + artifact + ":" + Hadoops.NEW.version()));
  }

  private static void write(Path file, Map<String, String> settings) throws IOException {
    Configuration site = new Configuration(false);
    settings.forEach(site::set);
    try (Writer out = Files.newBufferedWriter(file)) {
      site.writeXml(out);
    }
  }
}
