package dev.crossfade.yarn;

import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.Names;
import dev.crossfade.yarn.cds.ClassSharing;
import dev.crossfade.yarn.launch.RuntimeSwitches;
import dev.crossfade.yarn.node.NodeMetrics;
import dev.crossfade.yarn.node.NodeSettings;
import dev.crossfade.yarn.patch.PatchDirectory;
import dev.crossfade.yarn.pin.CheckPeriod;
import dev.crossfade.yarn.pin.ClusterClients;
import dev.crossfade.yarn.pin.CurrentPolicy;
import dev.crossfade.yarn.pin.Decider;
import dev.crossfade.yarn.pin.KnownPins;
import dev.crossfade.yarn.pin.MissingPins;
import dev.crossfade.yarn.pin.PinSweeper;
import dev.crossfade.yarn.pin.Pins;
import dev.crossfade.yarn.pin.StateCopy;
import dev.crossfade.yarn.pin.StateDirectoryClient;
import dev.crossfade.yarn.pin.StateMonitor;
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
 * The auxiliary service. It owns the node's runtimes, pins and background work, and lends them to
 * the container executor, which alone can stop a launch.
 *
 * <p>Nothing here waits for the network: these methods run at start-up or on the dispatcher.
 */
public class RuntimeService extends AuxiliaryService {
  private static final Logger LOG = LoggerFactory.getLogger(RuntimeService.class);
  private static final Duration HEALTH_CHECK_PERIOD = Duration.ofSeconds(2);

  private @Nullable Parts parts;

  public RuntimeService() {
    super("crossfade");
  }

  @Override
  protected void serviceInit(Configuration conf) throws Exception {
    parts = new Parts(conf);
    super.serviceInit(conf);
  }

  @Override
  protected void serviceStart() throws Exception {
    requireNonNull(parts).start();
    super.serviceStart();
  }

  @Override
  protected void serviceStop() throws Exception {
    if (parts != null) {
      parts.stop();
    }
    super.serviceStop();
  }

  @Override
  public void initializeApplication(ApplicationInitializationContext application) {}

  /** Forgets only this node's copy of the pin, as this also fires when the node shuts down. */
  @Override
  public void stopApplication(ApplicationTerminationContext application) {
    requireNonNull(parts).known.forget(application.getApplicationId());
  }

  /** None: Hadoop would export it to every container, and observe-only must change nothing. */
  @Override
  public @Nullable ByteBuffer getMetaData() {
    return null;
  }

  private final class Parts {
    private final NodeSettings settings;
    private final LaunchHook hook;
    private final NodeMetrics metrics;
    private final ClusterClients masters;
    private final KnownPins known;
    private final Observer observer;
    private final Optional<PatchDirectory> patches;
    private final StateMonitor monitor;
    private final PinSweeper sweeper;

    /** A thread for each task, so that none waits behind a call to HDFS or a weaving. */
    private final ScheduledExecutorService timer =
        Executors.newScheduledThreadPool(3, Background.threads("crossfade-timer"));

    Parts(Configuration conf) {
      hook = LaunchHook.of(conf);
      settings = new NodeSettings(conf, System.getenv());
      metrics = new NodeMetrics(settings);
      masters = new ClusterClients(conf, settings);
      Optional<Path> recovery =
          Optional.ofNullable(getRecoveryPath()).map(path -> Paths.get(path.toUri().getPath()));
      known = recovery.map(KnownPins::under).orElseGet(KnownPins::inMemory);
      StateCopy copy = new StateCopy(recovery);
      CurrentPolicy policy = new CurrentPolicy(masters, settings, copy, metrics);
      StateDirectoryClient directory = new StateDirectoryClient(masters, settings, copy, policy);
      RuntimeSwitches switches =
          new RuntimeSwitches(
              settings.runtimes(), System.getenv(), LaunchHook.inheritedVariables(conf));
      Decider decider = new Decider(settings, masters, policy, switches::isHadoopJars);
      observer = new Observer(directory, decider, metrics);
      CheckPeriod period = new CheckPeriod(masters);
      monitor = new StateMonitor(directory, known, policy, period, metrics);
      sweeper = new PinSweeper(masters, directory, settings.pinGracePeriod(), metrics);
      MissingPins missing = new MissingPins(directory, known, decider, sweeper, period, metrics);
      Pins pins = new Pins(known, directory, missing, settings.launchTimeout(), metrics);
      Optional<ClassSharing> sharing =
          settings.archivesOff()
              ? Optional.empty()
              : Optional.of(new ClassSharing(Background.queue("crossfade-archiver")));
      patches = settings.observeOnly() ? Optional.empty() : preparePatches(conf);
      hook.use(
          settings.observeOnly()
              ? observer
              : new Enforcer(pins, settings.runtimes(), switches, patches, sharing, metrics));
    }

    /** Here, so that a patch which does not fit a runtime stops the node and fails no job. */
    private Optional<PatchDirectory> preparePatches(Configuration conf) {
      Optional<PatchDirectory> folder =
          settings.agentJar().map(jar -> new PatchDirectory(jar, settings.patchesOff(), conf));
      if (folder.isPresent()) {
        folder.get().prepare(settings.runtimes().oldestFirst());
      } else {
        LOG.warn(
            "Containers get no patches. Put crossfade-agent.jar beside the plugin's jar, or set {}",
            Names.AGENT_JAR);
      }
      return folder;
    }

    void start() {
      metrics.register();
      LOG.info(
          "Crossfade {} runtimes {}",
          settings.observeOnly() ? "only observes, with" : "enforces",
          settings.runtimes().oldestFirst());
      if (settings.observeOnly()) {
        timer.execute(
            Background.logged("Checking the state directory", observer::checkStateDirectory));
        return;
      }
      Runnable checkState = Background.logged("Checking the state directory", monitor::check);
      timer.execute(checkState);
      repeat(CheckPeriod.SHORTEST, checkState);
      NodeHealth health = new NodeHealth(hook, settings.runtimes(), patches, monitor, known);
      repeat(HEALTH_CHECK_PERIOD, Background.logged("Checking this node's health", health::report));
      repeat(settings.pinGracePeriod(), Background.logged("Removing old pins", sweeper::sweep));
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
      masters.close();
    }
  }
}
