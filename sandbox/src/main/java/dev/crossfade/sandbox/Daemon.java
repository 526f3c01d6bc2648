package dev.crossfade.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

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
  private final Path folder;
  private final Map<String, String> settings;
  private final List<Path> jars = new ArrayList<>();
  private final List<String> javaOptions = new ArrayList<>();
  private final List<String> arguments = new ArrayList<>();
  private Distribution distribution;
  private @Nullable JavaProcess process;
  private int starts;

  Daemon(Sandbox sandbox, Role role, String name, Distribution distribution) throws IOException {
    this.sandbox = sandbox;
    this.role = role;
    this.name = name;
    this.distribution = distribution;
    this.folder = Files.createDirectories(sandbox.folder().resolve(name));
    this.settings = SiteSettings.ofDaemon(role, folder);
    if (role == Role.NODE_MANAGER && System.getProperty("os.arch").equals("aarch64")) {
      // Recovery needs LevelDB, and Hadoop's copy is built for x86 only.
      jars.add(MavenRepository.jar("org.openlabtesting.leveldbjni:leveldbjni-all:1.8"));
    }
  }

  /** Sets a Hadoop property for this daemon alone, from its next start. */
  public Daemon set(String key, String value) {
    settings.put(key, value);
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

  /** Restarts on a newer Hadoop. A NameNode first enters HDFS's rolling upgrade. */
  public void upgradeTo(Distribution newer) throws IOException {
    if (role == Role.NAME_NODE) {
      // With no standby to write the rollback image, the NameNode demands safe mode.
      dfsadmin("-safemode", "enter");
      dfsadmin("-rollingUpgrade", "prepare");
      arguments.clear();
      Collections.addAll(arguments, "-rollingUpgrade", "started");
    }
    restartOn(newer);
  }

  /** Restarts on an older Hadoop, on the storage as it is. Throws if that Hadoop refuses it. */
  public void downgradeTo(Distribution older) throws IOException {
    restartOn(older);
  }

  private void restartOn(Distribution other) throws IOException {
    stop();
    distribution = other;
    start();
  }

  private void dfsadmin(String... command) throws IOException {
    sandbox.client(distribution).run("org.apache.hadoop.hdfs.tools.DFSAdmin", command).succeed();
  }

  void launch() throws IOException {
    if (isRunning()) {
      throw new SandboxException(this + " is already running");
    }
    if (role == Role.NAME_NODE && starts == 0) {
      run(Arrays.asList("-format", "-nonInteractive"), "format.log").succeed();
    }
    process = run(arguments, "start-" + ++starts + ".log");
  }

  private JavaProcess run(List<String> options, String log) throws IOException {
    Map<String, String> site = new LinkedHashMap<>(sandbox.settings());
    site.putAll(settings);
    List<String> command = new ArrayList<>(javaOptions);
    command.add(role.mainClass);
    command.addAll(options);
    Path conf = ConfFolder.write(confFolder(), site);
    return sandbox.jvms().start(distribution, conf, jars, command, folder.resolve(log));
  }

  void awaitReady() throws IOException {
    JavaProcess started = requireNonNull(process);
    Wait.until(
        this + " to serve",
        () -> {
          if (!started.isAlive()) {
            throw started.failure(this + " did not start");
          }
          return Readiness.isReady(this);
        });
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

  /** A short name such as {@code nodemanager-2}, which is also the name of its folder. */
  public String name() {
    return name;
  }

  public Distribution distribution() {
    return distribution;
  }

  public Path confFolder() {
    return folder.resolve("conf");
  }

  /** The value that the sandbox gives a property on this daemon. */
  public String setting(String key) {
    return requireNonNull(settings.getOrDefault(key, sandbox.settings().get(key)), key);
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
    return Readiness.get(this, role.webAddressKey, path);
  }

  /** The log folders of the containers that this NodeManager ran for an application. */
  public List<Path> containerLogs(String applicationId) throws IOException {
    Path application = folder.resolve(CONTAINER_LOGS).resolve(applicationId);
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
