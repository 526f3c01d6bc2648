package dev.crossfade.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Patches classes as they load, in any class loader. Any other class costs one hash look-up. */
final class Transformer implements ClassFileTransformer {
  /** Either shows that this JVM uses JMX. Starting it ourselves would slow every other JVM. */
  private static final List<String> JMX_IN_USE =
      Arrays.asList(
          "javax/management/MBeanServerFactory", "org/apache/hadoop/metrics2/util/MBeans");

  private final ProcessType process;
  private final Instrumentation instrumentation;
  private final Set<String> watched = new HashSet<>(JMX_IN_USE);
  private final Map<ClassLoader, PatchPlan> plans =
      Collections.synchronizedMap(new WeakHashMap<>());
  private final Outcomes outcomes = new Outcomes();
  private volatile @Nullable String wovenJar = System.getProperty(WovenJar.PROPERTY);
  private volatile AgentOptions options = AgentOptions.NONE;
  private boolean configured;

  Transformer(ProcessType process, Instrumentation instrumentation) {
    this.process = process;
    this.instrumentation = instrumentation;
    watched.addAll(Patches.changedTypes());
  }

  synchronized void add(AgentOptions more) {
    if (configured && !options.turnedOff().containsAll(more.turnedOff())) {
      // It was woven with the launcher's choice, and now the job has made its own.
      wovenJar = null;
    }
    options = options.and(more);
    configured = true;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String type,
      @Nullable Class<?> redefined,
      ProtectionDomain domain,
      byte[] bytes) {
    if (type == null || !watched.contains(type)) {
      return null;
    }
    if (JMX_IN_USE.contains(type)) {
      outcomes.publish();
      return null;
    }
    try {
      return patch(loader == null ? ClassLoader.getSystemClassLoader() : loader, type, bytes);
    } catch (RuntimeException | LinkageError e) {
      // The JVM would swallow it.
      refuse("cannot patch " + type + ": " + e);
      return null;
    }
  }

  private byte @Nullable [] patch(ClassLoader loader, String type, byte[] original) {
    PatchPlan plan = planOf(loader, type);
    if (!plan.changes(type)) {
      return null;
    }
    String jar = wovenJar;
    byte[] woven = jar == null ? null : WovenJar.find(jar, type, original);
    if (woven == null) {
      woven = plan.weave(type, original);
      report(plan);
    }
    return woven;
  }

  /** Takes no lock while it reads, as the loader's own locks may be held by other threads. */
  private PatchPlan planOf(ClassLoader loader, String firstType) {
    PatchPlan known = plans.get(loader);
    if (known != null) {
      return known;
    }
    PatchPlan plan =
        new PatchPlan(
            SharedHadoopView.viewOf(loader, firstType), process, options, patchesFor(loader));
    for (Class<?> loaded : instrumentation.getInitiatedClasses(loader)) {
      String type = loaded.getName().replace('.', '/');
      if (loaded.getClassLoader() == loader && plan.changes(type)) {
        plan.failAllOf(
            type,
            type
                + " was loaded too early; put Crossfade's -javaagent option before those"
                + " of other agents");
      }
    }
    if (process.isDaemon()) {
      // A failure must show at the start, and not at some call weeks later.
      plan.weaveAhead(plan.types());
    }
    known = plans.putIfAbsent(loader, plan);
    report(plan);
    return known == null ? plan : known;
  }

  /** A daemon's plugin may have a loader with another Hadoop, which does not keep its storage. */
  private List<Patch> patchesFor(ClassLoader loader) {
    ClassLoader system = ClassLoader.getSystemClassLoader();
    if (!process.isDaemon() || loader == system || !process.isInstalledIn(new ClassFiles(system))) {
      return Patches.ALL;
    }
    List<Patch> patches = new ArrayList<>(Patches.ALL);
    patches.removeIf(patch -> patch.group() == PatchGroup.FORMATS);
    return patches;
  }

  private void report(PatchPlan plan) {
    if (!outcomes.add(plan.results())) {
      return;
    }
    Agent.log(plan.toString());
    for (String id : plan.results().warnings().keySet()) {
      Agent.log("warning: the patch " + id + " does not fit this Hadoop, which runs without it");
    }
    if (process.isDaemon()) {
      DaemonStartCheck.refusal(plan).ifPresent(Agent::stop);
    }
  }

  private void refuse(String reason) {
    if (process.isDaemon()) {
      Agent.stop(reason);
    }
    Agent.log(reason);
  }
}
