package dev.crossfade.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One daemon. Its addresses and its storage stay the same across restarts and versions. */
public final class Daemon {
  static final String CONTAINER_LOGS = "userlogs";

  private final Sandbox sandbox;
  private final Role role;
  private final String name;
  private final Path directory;
  private final Map<String, String> settings;
  private final Map<String, String> variables = new LinkedHashMap<>();
  private final List<Path> jars = new ArrayList<>();
  private final List<String> javaOptions = new ArrayList<>();
  private final List<String> arguments = new ArrayList<>();
  private List<String> script = Collections.emptyList();
  private volatile Distribution distribution;
  private volatile @Nullable JavaProcess process;
  private int starts;

  Daemon(Sandbox sandbox, Role role, String name, Distribution distribution) throws IOException {
    this.sandbox = sandbox;
    this.role = role;
    this.name = name;
    this.distribution = distribution;
    this.directory = Files.createDirectories(sandbox.directory().resolve(name));
    this.settings = SiteSettings.ofDaemon(role, directory);
    if (role == Role.NODE_MANAGER) {
      jars.addAll(LevelDb.jars());
    }
  }

  /** Sets a Hadoop property for this daemon alone, from its next start. */
  public Daemon set(String key, String value) {
    settings.put(key, value);
    return this;
  }

  /** Sets a variable in this daemon's environment, from its next start. */
  public Daemon variable(String key, String value) {
    variables.put(key, value);
    return this;
  }

  /** Adds a jar to the class path, from the next start. */
  public Daemon addJar(Path jar) {
    jars.add(jar);
    return this;
  }

  /** Replaces the options of this daemon's JVM, from the next start. Containers do not get them. */
  public Daemon javaOptions(String... options) {
    javaOptions.clear();
    Collections.addAll(javaOptions, options);
    return this;
  }

  /** Replaces the arguments of this daemon's main class, from the next start. */
  public Daemon arguments(String... words) {
    arguments.clear();
    Collections.addAll(arguments, words);
    return this;
  }

  /**
   * From the next start, lets a script of its Hadoop's home start it in the foreground, such as
   * {@code bin/yarn nodemanager}. The JVM's options then come from the {@code *-env.sh} files.
   */
  public Daemon startWith(String... words) {
    script = Arrays.asList(words);
    return this;
  }

  /** Replaces its Hadoop, from the next start, and does nothing else. */
  public Daemon switchTo(Distribution other) {
    distribution = other;
    return this;
  }

  /** Starts the daemon and waits until it serves. */
  public void start() throws IOException {
    launch();
    awaitReady();
  }

  /** Stops the daemon in order, as its stop script does. */
  public void stop() throws IOException {
    if (process != null) {
      process.stop();
    }
  }

  /** Ends the daemon as a crash does. Its containers live on. */
  public void kill() throws IOException {
    if (process != null) {
      process.kill();
    }
  }

  public void restart() throws IOException {
    stop();
    start();
  }

  /**
   * Restarts on a newer Hadoop. A NameNode first enters HDFS's rolling upgrade, and the active one
   * of a pair hands over to the other. Its ZKFC is a daemon of its own, and stays as it is.
   */
  public void upgradeTo(Distribution newer) throws IOException {
    if (role == Role.NAME_NODE) {
      RollingUpgrade.prepare(this);
      arguments("-rollingUpgrade", "started");
    }
    restartOn(newer);
  }

  /**
   * Restarts on an older Hadoop, on the storage as it is. Throws if that Hadoop refuses it. The
   * active NameNode of a pair first hands over to the other.
   */
  public void downgradeTo(Distribution older) throws IOException {
    if (Masters.isPaired(this)) {
      arguments();
    }
    restartOn(older);
  }

  private void restartOn(Distribution other) throws IOException {
    Masters.failOverIfActive(this);
    stop();
    switchTo(other).start();
  }

  /** Runs one of HDFS's tools, such as {@code DFSAdmin}, as a client of this daemon's version. */
  JavaProcess hdfsTool(String tool, String... command) throws IOException {
    return sandbox.client(distribution).run("org.apache.hadoop.hdfs.tools." + tool, command);
  }

  /** Starts the daemon, and does not wait. */
  public void launch() throws IOException {
    if (isRunning()) {
      throw new SandboxException(this + " is already running");
    }
    if (starts == 0) {
      FirstStart.prepare(this);
    }
    process = run(arguments, "start-" + ++starts + ".log");
  }

  /** Runs this daemon's main class to its end, to set up its storage. */
  void format(String... options) throws IOException {
    run(Arrays.asList(options), "format.log").succeed();
  }

  private JavaProcess run(List<String> options, String log) throws IOException {
    Map<String, String> site = new LinkedHashMap<>(sandbox.settings());
    site.putAll(settings);
    Path conf = ConfDirectoryWriter.write(confDirectory(), site);
    List<Path> classPath = new ArrayList<>(jars);
    classPath.addAll(ZooKeeper.clientJarsFor(this));
    Path output = directory.resolve(log);
    Jvms jvms = sandbox.jvms();
    if (!script.isEmpty()) {
      List<String> words = new ArrayList<>(script);
      words.addAll(options);
      return jvms.startScript(distribution, conf, classPath, words, output, variablesFor(site));
    }
    List<String> command = new ArrayList<>(javaOptions);
    command.add(DaemonPrograms.mainClassOf(role));
    command.addAll(options);
    return jvms.start(distribution, conf, classPath, command, output, variablesFor(site));
  }

  /** Only a NodeManager without Crossfade's executor gets help from the sandbox's {@code kill}. */
  private Map<String, String> variablesFor(Map<String, String> site) {
    String executor = site.getOrDefault("yarn.nodemanager.container-executor.class", "");
    boolean isStock = role == Role.NODE_MANAGER && !executor.startsWith("dev.crossfade.");
    Map<String, String> all = new LinkedHashMap<>(variables);
    all.put("CROSSFADE_SANDBOX_STOCK_EXECUTOR", String.valueOf(isStock));
    return all;
  }

  /** Waits until a daemon that was launched serves. */
  public void awaitReady() throws IOException {
    Wait.until(
        this + " to serve",
        () -> {
          checkAlive("did not start");
          return Readiness.isReady(this);
        });
  }

  /** Throws, with the end of the log, unless the daemon runs. */
  void checkAlive(String otherwise) throws IOException {
    if (process == null) {
      throw new SandboxException(this + " has not been started");
    }
    if (!process.isAlive()) {
      throw process.failure(this + " " + otherwise);
    }
  }

  Sandbox sandbox() {
    return sandbox;
  }

  boolean wasStarted() {
    return starts > 0;
  }

  public boolean isRunning() {
    return process != null && process.isAlive();
  }

  public Role role() {
    return role;
  }

  /** A short name such as {@code nodemanager-2}, which is also the name of its directory. */
  public String name() {
    return name;
  }

  public Distribution distribution() {
    return distribution;
  }

  public Path confDirectory() {
    return directory.resolve("conf");
  }

  /** The value that the sandbox gives a property on this daemon. */
  public String setting(String key) {
    return requireNonNull(settings.getOrDefault(key, sandbox.settings().get(key)), key);
  }

  boolean has(String key) {
    return settings.containsKey(key) || sandbox.settings().containsKey(key);
  }

  /** The log of the latest start. */
  public String log() throws IOException {
    return process == null ? "" : process.output();
  }

  /** A NodeManager's {@code host:port}, as YARN names it. */
  public String nodeId() {
    return setting(SiteSettings.NODE_MANAGER_ADDRESS);
  }

  /** The JMX beans that match the query, as JSON. */
  public String jmx(String query) throws IOException {
    return get("/jmx?qry=" + query);
  }

  /** A page of this daemon's web server. */
  public String get(String path) throws IOException {
    return web().text(path);
  }

  /** Its web server, without a login. */
  public Endpoint web() {
    return sandbox.webAt(setting(DaemonPrograms.webAddressKeyOf(role)));
  }

  /** The log directories of the containers that this NodeManager ran for an application. */
  public List<Path> containerLogs(String applicationId) throws IOException {
    Path application = directory.resolve(CONTAINER_LOGS).resolve(applicationId);
    if (!Files.isDirectory(application)) {
      return Collections.emptyList();
    }
    try (Stream<Path> containers = Files.list(application)) {
      return containers.sorted().collect(toList());
    }
  }

  @Override
  public String toString() {
    return name + " (" + distribution + ")";
  }
}
