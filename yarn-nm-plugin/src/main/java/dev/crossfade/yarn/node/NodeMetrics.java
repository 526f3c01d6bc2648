package dev.crossfade.yarn.node;

import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.state.PublishedPolicy;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.lib.MetricsRegistry;
import org.apache.hadoop.metrics2.lib.MutableCounterLong;
import org.apache.hadoop.metrics2.lib.MutableGaugeLong;

/** The metrics2 sources {@code Crossfade} and {@code Crossfade,runtime=NAME}. */
public final class NodeMetrics {
  private static final String SOURCE = "Crossfade";

  private final MetricsRegistry node = new MetricsRegistry(SOURCE).setContext("yarn");
  public final MutableCounterLong launchesRefused =
      node.newCounter("LaunchesRefused", "Containers that were failed instead of launched", 0L);
  public final MutableCounterLong pinLookups =
      node.newCounter("PinLookups", "Attempts to read a pin from the state directory", 0L);
  public final MutableCounterLong pinsRemoved =
      node.newCounter("PinsRemoved", "Pins of finished applications that this node removed", 0L);
  public final MutableCounterLong pinsRestored =
      node.newCounter("PinsRestored", "Pins that this node wrote late, or wrote back", 0L);
  public final MutableGaugeLong recording =
      node.newGauge("Recording", "1 while this node records finished applications", 0L);
  public final MutableCounterLong recordsWritten =
      node.newCounter("RecordsWritten", "Records that this node wrote", 0L);
  public final MutableGaugeLong recordsWaiting =
      node.newGauge("RecordsWaiting", "Finished applications that have no record yet", 0L);
  public final MutableCounterLong recordsDropped =
      node.newCounter("RecordsDropped", "Records that waited until there was no room", 0L);
  private final MutableGaugeLong newApplicationsRefused =
      node.newGauge("NewApplicationsRefused", "1 while HDFS or YARN refuses this node", 0L);
  private final MutableCounterLong policiesRefused =
      node.newCounter("PoliciesRefused", "Times that a published policy could not be used", 0L);
  private final MutableGaugeLong policyRevision =
      node.newGauge("PolicyRevision", "The policy in force; 0 is the local one", 0L);
  public final MutableGaugeLong policyRulesSkipped =
      node.newGauge("PolicyRulesSkipped", "Rules for a runtime that this node lacks", 0L);
  private final Map<String, RuntimeCounters> byRuntime = new LinkedHashMap<>();

  public NodeMetrics(NodeSettings settings) {
    node.tag(
        "PatchesContainers",
        "Whether containers get patches",
        String.valueOf(settings.agentJar.isPresent()));
    node.tag("ObserveOnly", "Whether it only logs", String.valueOf(settings.observeOnly));
    node.tag(
        "CrossfadeVersion",
        "The plugin's release",
        Objects.toString(NodeMetrics.class.getPackage().getImplementationVersion(), ""));
    settings
        .runtimes
        .oldestFirst()
        .forEach(runtime -> byRuntime.put(runtime.name(), new RuntimeCounters(runtime)));
  }

  public void register() {
    sources()
        .forEach(
            (name, registry) -> {
              MetricsSource source =
                  (collector, all) -> registry.snapshot(collector.addRecord(registry.info()), all);
              DefaultMetricsSystem.instance().register(name, "Crossfade runtimes", source);
            });
  }

  public void unregister() {
    sources().keySet().forEach(DefaultMetricsSystem.instance()::unregisterSource);
  }

  private Map<String, MetricsRegistry> sources() {
    Map<String, MetricsRegistry> sources = new LinkedHashMap<>();
    sources.put(SOURCE, node);
    byRuntime.forEach(
        (name, counters) -> sources.put(SOURCE + ",runtime=" + name, counters.registry));
    return sources;
  }

  public void decided(String runtime) {
    countersOf(runtime).ifPresent(counters -> counters.decided.incr());
  }

  public void launched(String runtime, boolean selfContained) {
    countersOf(runtime)
        .ifPresent(counters -> (selfContained ? counters.selfContained : counters.launched).incr());
  }

  /** A container in an image may be pinned to a runtime that this node lacks. */
  private Optional<RuntimeCounters> countersOf(String runtime) {
    return Optional.ofNullable(byRuntime.get(runtime));
  }

  public void newApplicationsRefused(boolean refused) {
    newApplicationsRefused.set(refused ? 1 : 0);
  }

  public void policyRead(PublishedPolicy published) {
    policyRevision.set(published.policy().isPresent() ? published.revision() : 0);
    policiesRefused.incr(published.refusals().size());
  }

  private static final class RuntimeCounters {
    final MetricsRegistry registry = new MetricsRegistry(SOURCE + "Runtime").setContext("yarn");
    final MutableCounterLong decided =
        registry.newCounter("ApplicationsDecided", "Applications that this node decided", 0L);
    final MutableCounterLong launched =
        registry.newCounter("ContainersLaunched", "Containers on this runtime's Hadoop", 0L);
    final MutableCounterLong selfContained =
        registry.newCounter("SelfContainedLaunched", "Containers with their own Hadoop", 0L);

    RuntimeCounters(HadoopRuntime runtime) {
      registry.tag("Runtime", "The runtime's name", runtime.name());
      registry.tag("HadoopVersion", "The runtime's Hadoop", runtime.version().toString());
      registry.tag("JavaRelease", "The runtime's Java", String.valueOf(runtime.jdk().release()));
    }
  }
}
