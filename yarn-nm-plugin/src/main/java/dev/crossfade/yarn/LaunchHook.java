package dev.crossfade.yarn;

import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.ReleaseLine;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.yarn.launch.ContainerIsolation;
import dev.crossfade.yarn.launch.EndedLaunch;
import dev.crossfade.yarn.launch.Hadoop2NodeManager;
import dev.crossfade.yarn.launch.LaunchScript;
import dev.crossfade.yarn.launch.Launcher;
import dev.crossfade.yarn.launch.PendingLaunch;
import dev.crossfade.yarn.launch.RuntimeSwitches;
import dev.crossfade.yarn.node.NodeManagerServices;
import dev.crossfade.yarn.patch.LocalizerPatches;
import dev.crossfade.yarn.patch.PatchDirectory;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ties a container executor to the service of its own NodeManager, and to the container at hand.
 */
final class LaunchHook {
  /**
   * Carries the hook's id from the executor to the service. A mini cluster has several in a JVM.
   */
  static final String ID_KEY = Names.PREFIX + "internal.hook";

  private static final Logger LOG = LoggerFactory.getLogger(LaunchHook.class);
  private static final ConcurrentMap<String, LaunchHook> BY_ID = new ConcurrentHashMap<>();

  private final Class<?> stockExecutor;
  private final ContainerIsolation isolation;
  private final Map<ContainerId, Path> pidFiles = new ConcurrentHashMap<>();
  private volatile @Nullable NodeManagerAdapter node;
  private volatile @Nullable Launcher launcher;
  private volatile Optional<LocalizerPatches> localizerPatches = Optional.empty();

  /** What its {@code /conf} page shows. An auxiliary service may get a copy. */
  private volatile @Nullable Configuration nodeManagerConf;

  LaunchHook(Class<?> stockExecutor, ContainerIsolation isolation) {
    this.stockExecutor = stockExecutor;
    this.isolation = isolation;
  }

  /** The hook of the executor that the NodeManager with this configuration has created. */
  static LaunchHook of(Configuration conf) {
    LaunchHook hook = BY_ID.get(conf.get(ID_KEY, ""));
    if (hook == null) {
      throw new CrossfadeException(
          String.format(
              "%s must be %s or %s, and must be loaded from the same class path as Crossfade's"
                  + " auxiliary service",
              YarnConfiguration.NM_CONTAINER_EXECUTOR,
              "dev.crossfade.yarn.DefaultRuntimeExecutor",
              "dev.crossfade.yarn.LinuxRuntimeExecutor"));
    }
    return hook;
  }

  /** Hadoop 2.10 and later. */
  void install(Configuration conf, Context context) {
    if (!writesScriptsWith(6) && !writesScriptsWith(7)) {
      throw unsupportedHadoop();
    }
    register(conf);
    node = new NodeManagerAdapter.Since210(context, conf);
  }

  /**
   * Hadoop 2.7, which hands executors nothing but announces the NodeManager to service listeners.
   * HDP 2.6's build of it has the later lines' log directory, and their Docker runtime.
   */
  void install(Configuration conf) {
    boolean isHdp26 = writesScriptsWith(5) && writesScriptsWith(6);
    if (!hasApache27Executor() && !isHdp26) {
      throw unsupportedHadoop();
    }
    register(conf);

    NodeManagerServices.whenInitialized(
        NodeManager.class,
        conf,
        nodeManager -> node = new NodeManager27Adapter(nodeManager, isHdp26));
  }

  /** Whether the executor's methods still take plain arguments, and no context objects. */
  boolean hasApache27Executor() {
    return writesScriptsWith(4);
  }

  /** An override that Hadoop never calls would leave every container unswitched, and silently. */
  private boolean writesScriptsWith(int parameters) {
    return Stream.of(stockExecutor.getMethods())
        .anyMatch(m -> m.getName().equals("writeLaunchEnv") && m.getParameterCount() == parameters);
  }

  private static CrossfadeException unsupportedHadoop() {
    return new CrossfadeException(
        YarnConfiguration.NM_CONTAINER_EXECUTOR
            + ": Crossfade runs in NodeManagers of Hadoop "
            + ReleaseLine.join(Arrays.asList(ReleaseLine.values()))
            + ", but this NodeManager runs Hadoop "
            + VersionInfo.getVersion());
  }

  private void register(Configuration conf) {
    boolean listed =
        conf.getTrimmedStringCollection(YarnConfiguration.NM_AUX_SERVICES).stream()
            .map(name -> conf.getTrimmed(YarnConfiguration.NM_AUX_SERVICES + "." + name + ".class"))
            .anyMatch(RuntimeService.class.getName()::equals);
    if (!listed && !conf.getBoolean("yarn.nodemanager.aux-services.manifest.enabled", false)) {
      throw missingService();
    }
    String id = UUID.randomUUID().toString();
    BY_ID.put(id, this);
    conf.set(ID_KEY, id);
    nodeManagerConf = conf;
  }

  private static CrossfadeException missingService() {
    return new CrossfadeException(
        String.format(
            "%1$s must list crossfade, with %1$s.crossfade.class set to %2$s",
            YarnConfiguration.NM_AUX_SERVICES, RuntimeService.class.getName()));
  }

  void use(Launcher serviceLauncher) {
    launcher = serviceLauncher;
  }

  /**
   * Prepares what containers get from this NodeManager. Hadoop 2 passes on all its variables, and
   * Hadoop 3 only those of its whitelist.
   *
   * @param recovery the service's directory, which outlasts an upgrade
   */
  RuntimeSwitches switchesTo(Runtimes runtimes, Optional<java.nio.file.Path> recovery) {
    Map<String, String> environment = System.getenv();
    boolean linuxExecutor = isolation == ContainerIsolation.PER_USER;
    if (runsHadoop2()) {
      String version = VersionInfo.getVersion();
      recovery.ifPresent(
          directory -> Hadoop2NodeManager.record(directory, version, environment, linuxExecutor));
      return new RuntimeSwitches(runtimes, environment, environment.keySet());
    }
    Configuration conf = requireNonNull(nodeManagerConf);
    Set<String> whitelist =
        new HashSet<>(conf.getTrimmedStringCollection(YarnConfiguration.NM_ENV_WHITELIST));
    HadoopVersion oldest = runtimes.oldestFirst().get(0).version();
    Hadoop2NodeManager predecessor =
        Hadoop2NodeManager.recall(recovery, oldest, linuxExecutor, conf);
    predecessor.reportVariables(environment, whitelist, conf);
    RuntimeSwitches switches = new RuntimeSwitches(runtimes, environment, whitelist);
    switches.standInFor(predecessor, environment);
    return switches;
  }

  /** Only Hadoop 3's localizer needs patches, and only the Linux executor starts it as a JVM. */
  void patchLocalizers(PatchDirectory patches, Runtimes runtimes) {
    if (isolation == ContainerIsolation.PER_USER && !runsHadoop2()) {
      localizerPatches = LocalizerPatches.find(patches, runtimes);
    }
  }

  List<String> localizerOptions() {
    return localizerPatches.map(LocalizerPatches::jvmOptions).orElse(Collections.emptyList());
  }

  private static boolean runsHadoop2() {
    return VersionInfo.getVersion().startsWith("2.");
  }

  /** Whether this executor starts the container in a Docker or runC image. */
  boolean runsInImage(Container container) {
    return isolation == ContainerIsolation.PER_USER
        && requireNonNull(node).runsInImage(container.getLaunchContext().getEnvironment());
  }

  Context context() {
    return requireNonNull(node).context();
  }

  void reportHealth(Optional<String> fault) {
    requireNonNull(node).reportHealth(fault.map(text -> Launcher.MESSAGE_PREFIX + text));
  }

  /**
   * HDP 2.6, and Hadoop 2.10 and later, where a job can forge {@code CONTAINER_ID} but not its log
   * directory.
   */
  LaunchScript prepare(Map<Path, List<String>> resources, List<String> command, Path logDir)
      throws IOException {
    return prepare(containerNamed(logDir.getName()), resources, command, logDir.toUri().getPath());
  }

  /** Hadoop 2.7, which names no container. The environment passed is the container's own map. */
  LaunchScript prepare(
      Map<String, String> environment, Map<Path, List<String>> resources, List<String> command)
      throws IOException {
    Container container = containerNamed(environment.getOrDefault("CONTAINER_ID", ""));
    if (container.getLaunchContext().getEnvironment() != environment) {
      throw new IOException(
          Launcher.MESSAGE_PREFIX
              + "the container's environment sets CONTAINER_ID to the id of another container");
    }
    ContainerId id = container.getContainerId();
    String logs = context().getLocalDirsHandler().getLogDirs().get(0);
    String logDir = logs + "/" + id.getApplicationAttemptId().getApplicationId() + "/" + id;
    return prepare(container, resources, command, logDir);
  }

  private Container containerNamed(String id) throws IOException {
    Container container = context().getContainers().get(ContainerId.fromString(id));
    if (container == null) {
      throw new IOException(Launcher.MESSAGE_PREFIX + "this NodeManager no longer knows " + id);
    }
    return container;
  }

  private LaunchScript prepare(
      Container container, Map<Path, List<String>> resources, List<String> command, String logDir)
      throws IOException {
    Launcher current = launcher;
    if (current == null) {
      throw new IOException(Launcher.MESSAGE_PREFIX + missingService().getMessage());
    }
    Map<String, String> environment = container.getLaunchContext().getEnvironment();
    return current.prepare(
        new PendingLaunch(
            container, environment, resources, command, logDir, isolationOf(container)));
  }

  private ContainerIsolation isolationOf(Container container) {
    return runsInImage(container) ? ContainerIsolation.IMAGE : isolation;
  }

  void activated(ContainerId id, Path pidFile) {
    pidFiles.put(id, pidFile);
  }

  /**
   * Every Hadoop deactivates a container before it reports the end, also one that it kills or has
   * recovered after a restart. It may do so again when it cleans up.
   */
  void deactivated(ContainerId id) {
    Path pidFile = pidFiles.remove(id);
    Container container = context().getContainers().get(id);
    Launcher current = launcher;
    if (pidFile == null || container == null || current == null) {
      return;
    }
    try {
      current.explain(new EndedLaunch(container, isolationOf(container), pidFile, context()));
    } catch (RuntimeException e) {
      // Hadoop would never report the container's end.
      LOG.warn("Cannot add to the diagnostics of {}", id, e);
    }
  }
}
