package dev.crossfade.it.hive;

import static dev.crossfade.it.support.SubmittedJob.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.engines.Sources;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jars;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.FreePorts;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.Wait;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;

/** A host with a Hive and a Hadoop, from which Hive's clients and servers start. */
public final class HiveHost {
  /** Hive's plans are serialized by reflection. */
  public static final String OPENS =
      "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED"
          + " --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED"
          + " --add-opens=java.base/java.util.regex=ALL-UNNAMED"
          + " --add-opens=java.sql/java.sql=ALL-UNNAMED";

  private final Sandbox sandbox;
  private final HiveRelease hive;
  private final Distribution hadoop;
  private final Path directory;
  private final Configuration site = new Configuration(false);
  private final List<Path> moreJars = new ArrayList<>();
  private String javaOptions = "-Dderby.system.durability=test " + OPENS;
  private boolean hadoopFirst;

  /** At first it has a metastore in memory, and Hive's jars come before Hadoop's. */
  public HiveHost(Sandbox sandbox, HiveRelease hive, Distribution hadoop) throws IOException {
    this.sandbox = sandbox;
    this.hive = hive;
    this.hadoop = hadoop;
    this.directory = Files.createTempDirectory(sandbox.directory(), "hive-" + hive + "-");
    set("hive.metastore.warehouse.dir", directory + "/warehouse");
    set("hive.exec.scratchdir", directory + "/scratch");
    set("hadoop.bin.path", directory + "/hadoop");
    set("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
    set("datanucleus.schema.autoCreateAll", "true");
    set("hive.metastore.schema.verification", "false");
    set("hive.exec.dynamic.partition.mode", "nonstrict");
    set("hive.exec.counters.pull.interval", "100");
    set("hive.session.history.enabled", "true");
  }

  /** A sandbox with no daemons, where jobs run inside the client, on local files. */
  public static Sandbox localMode(Path directory) throws IOException {
    return Sandbox.in(directory)
        .set("fs.defaultFS", "file:///")
        .set("mapreduce.framework.name", "local");
  }

  /** The rows of scripts on stock Hadoop 2.7.3. */
  public static List<String> rowsOnHadoop2(HiveRelease hive, Path directory, String... scripts)
      throws IOException {
    try (Sandbox local = localMode(directory)) {
      return new HiveHost(local, hive, Hadoops.OLD).cli(scripts);
    }
  }

  public HiveHost set(String key, String value) {
    site.set(key, value);
    return this;
  }

  public HiveHost withAgent() {
    return withAgent("");
  }

  public HiveHost withAgent(String argument) {
    javaOptions += " " + Hadoops.AGENT + argument;
    return this;
  }

  public HiveHost withHadoopFirst() {
    hadoopFirst = true;
    return this;
  }

  public HiveHost withJars(List<Path> jars) {
    moreJars.addAll(jars);
    return this;
  }

  /** Runs scripts of the resources, or commands that end with a semicolon, in a new database. */
  public List<String> cli(String... scripts) throws IOException {
    return rowsOf("org.apache.hadoop.hive.cli.CliDriver", "-f", join(scripts));
  }

  public List<String> jdbc(String url, String... scripts) throws IOException {
    return rowsOf(JdbcScript.class.getName(), url, join(scripts));
  }

  private Path join(String... scripts) throws IOException {
    String database = "d" + UUID.randomUUID().toString().replace("-", "");
    StringBuilder text =
        new StringBuilder("create database %1$s;\nuse %1$s;\n".formatted(database));
    for (String script : scripts) {
      text.append(script.endsWith(";") ? script + "\n" : Files.readString(Sources.file(script)));
    }
    return Files.writeString(
        directory.resolve(database + ".sql"),
        text.toString()
            .replaceAll("(?m)^--.*\n", "")
            .replace("SALES_CSV", Sources.file("hive/sales.csv").toString()));
  }

  /** What a main class prints, sorted, as engines differ in the order of rows. */
  public List<String> rowsOf(String main, Object... arguments) throws IOException {
    Path rows = Files.createTempFile(directory, "rows-", ".txt");
    start(List.of("-Drows=" + rows), main, arguments).succeed();
    // Parquet logs to standard output.
    return Files.readAllLines(rows).stream()
        .filter(row -> !row.contains("parquet.hadoop."))
        .sorted()
        .toList();
  }

  /** Starts a metastore that lives as long as the sandbox, and returns its address. */
  public String startMetastore() throws IOException {
    int port = FreePorts.next();
    serve(port, "org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", port);
    return "thrift://localhost:" + port;
  }

  /** The same for a HiveServer2. */
  public String startServer() throws IOException {
    int port = FreePorts.next();
    set("hive.server2.thrift.bind.host", "localhost");
    set("hive.server2.thrift.port", "" + port);
    set("hive.server2.webui.host", "localhost");
    set("hive.server2.webui.port", "" + FreePorts.next());
    set("hive.server2.max.start.attempts", "1");
    serve(port, "org.apache.hive.service.server.HiveServer2");
    return "jdbc:hive2://localhost:" + port;
  }

  private void serve(int port, String main, Object... arguments) throws IOException {
    JavaProcess server = start(List.of(), main, arguments);
    Wait.until(
        main + " to listen",
        () -> {
          assertThat(server.isAlive()).as(server.output()).isTrue();
          try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
          }
        });
  }

  private JavaProcess start(List<String> moreOptions, String main, Object... arguments)
      throws IOException {
    Path conf = Files.createTempDirectory(directory, "conf-");
    try (OutputStream out = Files.newOutputStream(conf.resolve("hive-site.xml"))) {
      site.writeXml(out);
    }
    // Hive builds the small side of a join in a child, by "hadoop jar JAR CLASS ...".
    Files.writeString(
        directory.resolve("hadoop"),
        "#!/bin/sh\nshift 2\nexec \"$JAVA_HOME/bin/java\" $HADOOP_OPTS %s \"$@\"\n"
            .formatted(AsOnJava8.class.getName()));
    assertThat(directory.resolve("hadoop").toFile().setExecutable(true)).isTrue();
    List<String> own = options(hive.jars(), moreJars);
    List<Path> hadoops = Jars.withTools(hadoop);
    List<String> classPath =
        options(
            conf,
            hadoopFirst ? options(hadoops, own) : options(own, hadoops),
            AsOnJava8.classPath());
    String all = javaOptions + " -Djava.io.tmpdir=" + conf;
    Client client =
        sandbox.client(
            new Distribution("hive-" + hive, directory, classPath, Map.of("HADOOP_OPTS", all)));
    options(List.of(all.split(" ")), moreOptions).forEach(client::addJavaOption);
    return client.run(
        AsOnJava8.class.getName(), options(main, List.of(arguments)).toArray(String[]::new));
  }
}
