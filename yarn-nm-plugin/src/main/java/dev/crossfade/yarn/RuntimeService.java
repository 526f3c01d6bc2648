package dev.crossfade.yarn;

import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.yarn.launch.RuntimeSwitches;
import dev.crossfade.yarn.node.NodeMetrics;
import dev.crossfade.yarn.node.NodeSettings;
import dev.crossfade.yarn.patch.PatchFolder;
import dev.crossfade.yarn.pin.Decider;
import dev.crossfade.yarn.pin.KnownPins;
import dev.crossfade.yarn.pin.Masters;
import dev.crossfade.yarn.pin.PinSweeper;
import dev.crossfade.yarn.pin.Pins;
import dev.crossfade.yarn.sharing.ClassSharing;
import java.io.IOException;
import java.nio.ByteBuffer;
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
    private final Masters masters;
    private final KnownPins known;
    private final Observer observer;

    /** Two threads, so that a sweep which waits for HDFS does not delay the health check. */
    private final ScheduledExecutorService timer =
        Executors.newScheduledThreadPool(2, Background.threads("crossfade-timer"));

    Parts(Configuration conf) throws IOException {
      hook = LaunchHook.of(conf);
      settings = new NodeSettings(conf, System.getenv());
      metrics = new NodeMetrics(settings);
      masters = new Masters(conf, settings);
      known =
          getRecoveryPath() == null
              ? KnownPins.inMemory()
              : KnownPins.under(Paths.get(getRecoveryPath().toUri().getPath()));
      RuntimeSwitches switches =
          new RuntimeSwitches(
              settings.runtimes(), System.getenv(), LaunchHook.inheritedVariables(conf));
      Decider decider = new Decider(settings, masters, switches::isHadoopJars, metrics);
      observer = new Observer(decider, metrics);
      Pins pins = new Pins(known, masters, decider, settings.launchTimeout(), metrics);
      Optional<ClassSharing> sharing =
          settings.archivesOff()
              ? Optional.empty()
              : Optional.of(new ClassSharing(Background.queue("crossfade-archiver")));
      hook.use(
          settings.observeOnly()
              ? observer
              : new Enforcer(
                  pins, settings.runtimes(), switches, preparePatches(conf), sharing, metrics));
    }

    /** Here, so that a patch which does not fit a runtime stops the node and fails no job. */
    private Optional<PatchFolder> preparePatches(Configuration conf) {
      Optional<PatchFolder> patches =
          settings.agentJar().map(jar -> new PatchFolder(jar, settings.patchesOff(), conf));
      if (patches.isPresent()) {
        patches.get().prepare(settings.runtimes().oldestFirst());
      } else {
        LOG.warn(
            "Containers get no patches. Put crossfade-agent.jar beside the plugin's jar, or set {}",
            Names.AGENT_JAR);
      }
      return patches;
    }

    void start() {
      metrics.register();
      LOG.info(
          "Crossfade {} runtimes {}",
          settings.observeOnly() ? "only observes, with" : "enforces",
          settings.runtimes().oldestFirst());
      if (settings.observeOnly()) {
        return;
      }
      timer.execute(Background.logged("Preparing the state folder", masters::pins));
      repeat(HEALTH_CHECK_PERIOD, Background.logged("Checking the runtimes", this::checkRuntimes));
      PinSweeper sweeper = new PinSweeper(masters, settings.pinGracePeriod(), metrics);
      repeat(settings.pinGracePeriod(), Background.logged("Removing old pins", sweeper::sweep));
    }

    /** The random start spreads the nodes of a cluster over the period. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures.
    private void repeat(Duration period, Runnable task) {
      long millis = period.toMillis();
      timer.scheduleWithFixedDelay(
          task, ThreadLocalRandom.current().nextLong(millis), millis, TimeUnit.MILLISECONDS);
    }

    private void checkRuntimes() {
      hook.reportHealth(
          settings.runtimes().oldestFirst().stream()
              .map(HadoopRuntime::damage)
              .filter(Optional::isPresent)
              .map(Optional::get)
              .findFirst());
    }

    void stop() {
      timer.shutdownNow();
      observer.close();
      metrics.unregister();
      masters.close();
    }
  }
}
