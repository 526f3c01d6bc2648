package dev.crossfade.sandbox;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A Hadoop cluster of separate processes on loopback.
 *
 * <pre>{@code
 * try (Sandbox cluster = Sandbox.in(directory)) {
 *   cluster.addMasters(hadoop2);
 *   Daemon node = cluster.add(Role.NODE_MANAGER, hadoop2);
 *   cluster.start();
 *   node.upgradeTo(hadoop3);
 * }
 * }</pre>
 *
 * <p>Closing it, or the end of this JVM, ends every process that it started. The directory stays.
 */
public final class Sandbox implements Closeable {
  private static final Pattern PLAIN_PATH = Pattern.compile("[\\w./+-]+");

  private final Path directory;
  private final SandboxProcesses processes;
  private final Jvms jvms;
  private final Map<String, String> settings;
  private final List<Daemon> daemons = new ArrayList<>();
  private Function<String, Endpoint> webs = Endpoint::anonymous;

  private Sandbox(Path directory) throws IOException {
    this.directory = directory;
    this.processes = new SandboxProcesses();
    this.jvms = new Jvms(directory, processes);
    this.settings = SiteSettings.ofCluster(directory, processes);
  }

  /** An empty cluster. Each daemon and client runs on the JDK of its own Hadoop. */
  public static Sandbox in(Path directory) throws IOException {
    Path absolute = directory.toAbsolutePath().normalize();
    if (!PLAIN_PATH.matcher(absolute.toString()).matches()) {
      throw new SandboxException(
          "Hadoop cannot run in '"
              + absolute
              + "': it puts that path into shell commands unquoted."
              + " Choose a directory whose path has only letters, digits and . _ + -");
    }
    return new Sandbox(Files.createDirectories(absolute));
  }

  /** Sets a Hadoop property for all daemons, from their next start, and for clients. */
  public Sandbox set(String key, String value) throws IOException {
    settings.put(key, value);
    ConfDirectoryWriter.write(confDirectory(), settings);
    return this;
  }

  /** Leaves a property that the sandbox sets to Hadoop's default. */
  public Sandbox unset(String key) throws IOException {
    settings.remove(key);
    ConfDirectoryWriter.write(confDirectory(), settings);
    return this;
  }

  /** Adds a NameNode, a DataNode and a ResourceManager. */
  public void addMasters(Distribution distribution) throws IOException {
    add(Role.NAME_NODE, distribution);
    add(Role.DATA_NODE, distribution);
    add(Role.RESOURCE_MANAGER, distribution);
  }

  /** Adds what {@link #addHaHdfs} and {@link #addHaYarn} add. */
  public void addHaMasters(Distribution distribution) throws IOException {
    addHaHdfs(distribution);
    addHaYarn(distribution);
  }

  /** Adds three JournalNodes, two NameNodes with their ZKFCs, a DataNode and ZooKeeper. */
  public void addHaHdfs(Distribution distribution) throws IOException {
    HaLayout.addHdfs(this, distribution);
    add(Role.DATA_NODE, distribution);
  }

  /** Adds an Observer, with no ZKFC, to the NameNodes of {@link #addHaHdfs}. */
  public Daemon addObserver(Distribution distribution) throws IOException {
    return HaLayout.addObserver(this, distribution);
  }

  /** Changes how it reaches a daemon's web address, as it must if the daemons demand TLS. */
  public void reachWebsBy(Function<String, Endpoint> connector) {
    webs = connector;
  }

  Endpoint webAt(String address) {
    return webs.apply(address);
  }

  /** Adds two ResourceManagers, and ZooKeeper for their election and their state. */
  public void addHaYarn(Distribution distribution) throws IOException {
    HaLayout.addYarn(this, distribution);
  }

  /** Adds a daemon without starting it. */
  public Daemon add(Role role, Distribution distribution) throws IOException {
    String name = role + "-" + (all(role).size() + 1);
    Daemon daemon = new Daemon(this, role, name, distribution);
    daemons.add(daemon);
    return daemon;
  }

  /** Starts every daemon that has never run, all at once, and waits until the cluster serves. */
  public void start() throws IOException {
    ConfDirectoryWriter.write(confDirectory(), settings);
    List<Daemon> fresh =
        daemons.stream()
            .filter(daemon -> !daemon.wasStarted())
            .sorted(Comparator.comparing(Daemon::role))
            .collect(toList());
    for (Daemon daemon : fresh) {
      daemon.launch();
    }
    for (Daemon daemon : fresh) {
      daemon.awaitReady();
    }
  }

  /** Waits until HDFS takes writes again after a restart. */
  public void awaitWritable() throws IOException {
    Wait.until("safe mode to end, and a DataNode to report", () -> Readiness.isWritable(this));
  }

  /**
   * Waits until a NameNode or a ResourceManager is active, and returns it. At first it is the
   * first.
   */
  public Daemon active(Role role) throws IOException {
    return Masters.awaitActive(this, role);
  }

  /** The other one of the pair, whether it runs or not. */
  public Daemon standby(Role role) throws IOException {
    return Masters.partnerOf(active(role));
  }

  /**
   * Makes the standby active, and returns it. NameNodes hand over through their ZKFCs. YARN has no
   * such command, so the active ResourceManager is restarted.
   */
  public Daemon failOver(Role role) throws IOException {
    return Masters.failOver(active(role));
  }

  /** Closes HDFS's rolling upgrade. From then on the NameNodes start with no argument. */
  public void finalizeUpgrade() throws IOException {
    RollingUpgrade.finish(this);
  }

  public List<Daemon> all(Role role) {
    return daemons.stream().filter(daemon -> daemon.role() == role).collect(toList());
  }

  public Daemon first(Role role) {
    return all(role).get(0);
  }

  public Client client(Distribution distribution) {
    return new Client(this, distribution);
  }

  public Path directory() {
    return directory;
  }

  /** The configuration directory of clients. */
  public Path confDirectory() {
    return directory.resolve("conf");
  }

  /** The properties that all daemons and clients share. */
  public Map<String, String> settings() {
    return Collections.unmodifiableMap(settings);
  }

  Jvms jvms() {
    return jvms;
  }

  @Override
  public void close() {
    processes.close();
  }
}
