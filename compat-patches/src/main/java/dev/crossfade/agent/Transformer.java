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

  private final ProcessType host;
  private final Instrumentation instrumentation;
  private final Set<String> watched = new HashSet<>(JMX_IN_USE);
  private final Map<ClassLoader, PatchPlan> surveys =
      Collections.synchronizedMap(new WeakHashMap<>());
  private final Outcomes outcomes = new Outcomes();
  private volatile @Nullable String wovenJar = System.getProperty(WovenJar.PROPERTY);
  private volatile AgentOptions options = AgentOptions.NONE;
  private boolean configured;

  Transformer(ProcessType host, Instrumentation instrumentation) {
    this.host = host;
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
    PatchPlan survey = surveyOf(loader, type);
    if (!survey.changes(type)) {
      return null;
    }
    String jar = wovenJar;
    byte[] woven = jar == null ? null : WovenJar.find(jar, type, original);
    if (woven == null) {
      woven = survey.weave(type, original);
      report(survey);
    }
    return woven;
  }

  /** Takes no lock while it reads, as the loader's own locks may be held by other threads. */
  private PatchPlan surveyOf(ClassLoader loader, String firstType) {
    PatchPlan known = surveys.get(loader);
    if (known != null) {
      return known;
    }
    PatchPlan survey =
        new PatchPlan(
            SharedHadoopView.viewOf(loader, firstType), host, options, patchesFor(loader));
    for (Class<?> loaded : instrumentation.getInitiatedClasses(loader)) {
      String type = loaded.getName().replace('.', '/');
      if (loaded.getClassLoader() == loader && survey.changes(type)) {
        survey.failAllOf(type, type + " was loaded too early; list this agent before others");
      }
    }
    if (host.isDaemon()) {
      // A failure must show at the start, and not at some call weeks later.
      survey.weaveAhead(survey.types());
    }
    known = surveys.putIfAbsent(loader, survey);
    report(survey);
    return known == null ? survey : known;
  }

  /** A daemon's plugin may have a loader with another Hadoop, which does not keep its storage. */
  private List<Patch> patchesFor(ClassLoader loader) {
    ClassLoader system = ClassLoader.getSystemClassLoader();
    if (!host.isDaemon() || loader == system || !host.isInstalledIn(new ClassFiles(system))) {
      return Patches.ALL;
    }
    List<Patch> patches = new ArrayList<>(Patches.ALL);
    patches.removeIf(patch -> patch.group() == PatchGroup.FORMATS);
    return patches;
  }

  private void report(PatchPlan survey) {
    if (!outcomes.add(survey.results())) {
      return;
    }
    Agent.log(survey.toString());
    for (String id : survey.results().warnings().keySet()) {
      Agent.log("warning: the patch " + id + " does not fit this Hadoop, which runs without it");
    }
    if (host.isDaemon()) {
      DaemonStartCheck.refusal(survey).ifPresent(Agent::stop);
    }
  }

  private void refuse(String reason) {
    if (host.isDaemon()) {
      Agent.stop(reason);
    }
    Agent.log(reason);
  }
}
