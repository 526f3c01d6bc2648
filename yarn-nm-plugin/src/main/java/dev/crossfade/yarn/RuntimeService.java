package dev.crossfade.yarn;

import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.Names;
import dev.crossfade.yarn.cds.ClassDataSharing;
import dev.crossfade.yarn.launch.RuntimeSwitches;
import dev.crossfade.yarn.libraries.LendingRuntimes;
import dev.crossfade.yarn.local.LocalDirectories;
import dev.crossfade.yarn.node.NodeMetrics;
import dev.crossfade.yarn.node.NodeSettings;
import dev.crossfade.yarn.patch.PatchDirectory;
import dev.crossfade.yarn.pin.ClusterClients;
import dev.crossfade.yarn.pin.CurrentPolicy;
import dev.crossfade.yarn.pin.LocalPinCache;
import dev.crossfade.yarn.pin.LocalStateCopy;
import dev.crossfade.yarn.pin.PinCleaner;
import dev.crossfade.yarn.pin.PinCreator;
import dev.crossfade.yarn.pin.PinResolver;
import dev.crossfade.yarn.pin.PolicyBean;
import dev.crossfade.yarn.pin.RuntimeDecider;
import dev.crossfade.yarn.pin.StateCheckInterval;
import dev.crossfade.yarn.pin.StateDirectoryClient;
import dev.crossfade.yarn.pin.StateDirectoryMonitor;
import dev.crossfade.yarn.record.RecorderElection;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.api.ApplicationInitializationContext;
import org.apache.hadoop.yarn.server.api.ApplicationTerminationContext;
import org.apache.hadoop.yarn.server.api.AuxiliaryService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The auxiliary service. It owns the node's runtimes, pins and background work, and provides them
 * to the container executor, which alone can stop a launch.
 *
 * <p>Nothing here waits for the network: these methods run at start-up or on the dispatcher.
 */
public class RuntimeService extends AuxiliaryService {
  private static final Logger LOG = LoggerFactory.getLogger(RuntimeService.class);
  private static final Duration HEALTH_CHECK_PERIOD = Duration.ofSeconds(2);

  private @Nullable Components components;

  public RuntimeService() {
    super("crossfade");
  }

  @Override
  protected void serviceInit(Configuration conf) throws Exception {
    components = new Components(conf);
    super.serviceInit(conf);
  }

  @Override
  protected void serviceStart() throws Exception {
    requireNonNull(components).start();
    super.serviceStart();
  }

  @Override
  protected void serviceStop() throws Exception {
    if (components != null) {
      components.stop();
    }
    super.serviceStop();
  }

  @Override
  public void initializeApplication(ApplicationInitializationContext application) {}

  /** Forgets only this node's copy of the pin, as this also fires when the node shuts down. */
  @Override
  public void stopApplication(ApplicationTerminationContext application) {
    requireNonNull(components).known.forget(application.getApplicationId());
  }

  /** None: Hadoop would export it to every container, and observe-only must change nothing. */
  @Override
  public @Nullable ByteBuffer getMetaData() {
    return null;
  }

  private final class Components {
    private final NodeSettings settings;
    private final LaunchHook hook;
    private final NodeMetrics metrics;
    private final ClusterClients clients;
    private final PolicyBean policyBean;
    private final LocalPinCache known;
    private final ObserveOnlyLauncher observer;
    private final Optional<PatchDirectory> patches;
    private final LendingRuntimes lending;
    private final StateDirectoryMonitor monitor;
    private final PinCleaner cleaner;
    private final RecorderElection recorder;

    /** A thread for each task, so that none waits behind a call to HDFS or a weaving. */
    private final ScheduledExecutorService timer =
        Executors.newScheduledThreadPool(5, BackgroundTasks.threads("crossfade-timer"));

    Components(Configuration conf) {
      hook = LaunchHook.of(conf);
      settings = new NodeSettings(conf, System.getenv());
      metrics = new NodeMetrics(settings);
      clients = new ClusterClients(conf, settings);
      Optional<Path> recovery =
          Optional.ofNullable(getRecoveryPath()).map(path -> Paths.get(path.toUri().getPath()));
      known = recovery.map(LocalPinCache::under).orElseGet(LocalPinCache::inMemory);
      LocalStateCopy copy = new LocalStateCopy(recovery);
      CurrentPolicy policy = new CurrentPolicy(clients, settings, copy, metrics);
      StateDirectoryClient directory = new StateDirectoryClient(clients, settings, copy, policy);
      policyBean = new PolicyBean(settings, clients, directory, policy);
      RuntimeSwitches switches = hook.switchesTo(settings.runtimes, recovery);
      RuntimeDecider decider =
          new RuntimeDecider(settings, clients, policy, switches::isHadoopJars);
      observer = new ObserveOnlyLauncher(directory, decider, metrics);
      StateCheckInterval period = new StateCheckInterval(clients);
      monitor = new StateDirectoryMonitor(directory, known, policy, period, metrics);
      cleaner = new PinCleaner(clients, directory, settings.pinGracePeriod, metrics);
      recorder = new RecorderElection(settings, clients, directory, metrics);
      PinCreator creator = new PinCreator(directory, known, decider, cleaner, period, metrics);
      PinResolver pins =
          new PinResolver(known, directory, creator, settings.launchTimeout, metrics);
      Optional<ClassDataSharing> sharing =
          settings.archivesOff
                  || settings.runtimes.oldestFirst().stream().noneMatch(ClassDataSharing::supports)
              ? Optional.empty()
              : Optional.of(new ClassDataSharing(BackgroundTasks.queue("crossfade-archiver")));
      LocalDirectories disks = new LocalDirectories(conf);
      patches = settings.observeOnly ? Optional.empty() : preparePatches(disks);
      patches.ifPresent(present -> hook.patchLocalizers(present, settings.runtimes));
      lending = new LendingRuntimes(settings.oldLibraries, disks);
      hook.use(
          settings.observeOnly
              ? observer
              : new EnforcingLauncher(
                  pins, settings.runtimes, switches, lending, patches, sharing, metrics));
    }

    /** Here, so that a patch which does not fit a runtime stops the node and fails no job. */
    private Optional<PatchDirectory> preparePatches(LocalDirectories disks) {
      Optional<PatchDirectory> directory =
          settings.agentJar.map(jar -> new PatchDirectory(jar, settings.patchesOff, disks));
      if (directory.isPresent()) {
        directory.get().prepare(settings.runtimes.oldestFirst());
      } else {
        LOG.warn(
            "Containers get no patches. Put crossfade-agent.jar beside the plugin's jar, or set {}",
            Names.AGENT_JAR);
      }
      return directory;
    }

    void start() {
      metrics.register();
      policyBean.register();
      LOG.info(
          "Crossfade has started in {} mode, with the runtimes {}",
          settings.observeOnly ? "observe-only" : "enforcing",
          settings.runtimes.oldestFirst());
      if (settings.observeOnly) {
        timer.execute(
            BackgroundTasks.logged("Checking the state directory", observer::checkStateDirectory));
        return;
      }
      Runnable checkState = BackgroundTasks.logged("Checking the state directory", monitor::check);
      timer.execute(checkState);
      repeat(StateCheckInterval.SHORTEST, checkState);
      NodeHealthReporter health =
          new NodeHealthReporter(hook, settings.runtimes, patches, monitor, known);
      repeat(
          HEALTH_CHECK_PERIOD,
          BackgroundTasks.logged("Checking this node's health", health::report));
      repeat(
          HEALTH_CHECK_PERIOD,
          BackgroundTasks.logged("Checking the old libraries", lending::forgetChanged));
      repeat(settings.pinGracePeriod, BackgroundTasks.logged("Removing old pins", cleaner::clean));
      repeat(
          settings.recordInterval,
          BackgroundTasks.logged("Recording finished applications", recorder::record));
      repeat(
          settings.recordInterval,
          BackgroundTasks.logged("Collecting finished applications", recorder::collectIfOverdue));
    }

    /** The random start spreads the nodes of a cluster over the period. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures.
    private void repeat(Duration period, Runnable task) {
      long millis = period.toMillis();
      timer.scheduleWithFixedDelay(
          task, ThreadLocalRandom.current().nextLong(millis), millis, TimeUnit.MILLISECONDS);
    }

    void stop() {
      timer.shutdownNow();
      observer.close();
      metrics.unregister();
      policyBean.unregister();
      clients.close();
    }
  }
}
