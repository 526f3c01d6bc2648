package dev.crossfade.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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

/** Patches classes as they load, in any class loader. Most other classes cost two hash look-ups. */
final class Transformer implements ClassFileTransformer {
  /** Either shows that this JVM uses JMX. Starting it ourselves would slow every other JVM. */
  private static final List<String> JMX_IN_USE =
      Arrays.asList(
          "javax/management/MBeanServerFactory", "org/apache/hadoop/metrics2/util/MBeans");

  final Instrumentation instrumentation;
  private final ProcessType process;
  private final Set<String> watched = new HashSet<>(JMX_IN_USE);
  private final Map<ClassLoader, PatchPlan> plans =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** The loaders that have defined a class which mentions Hadoop. */
  private final Set<ClassLoader> usersOfHadoop =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final ProtectionDomain ownDomain = Transformer.class.getProtectionDomain();
  private final ClassDefiner definer;
  private final Outcomes outcomes = new Outcomes();
  private volatile @Nullable String wovenJar = System.getProperty(WovenJar.PROPERTY);
  private volatile AgentOptions options = AgentOptions.NONE;
  private boolean configured;

  Transformer(ProcessType process, Instrumentation instrumentation) {
    this.process = process;
    this.instrumentation = instrumentation;
    this.definer = new ClassDefiner(instrumentation);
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
    if (type == null) {
      return null;
    }
    try {
      if (loader != null && domain != ownDomain && isFirstUseOfHadoop(loader, bytes)) {
        restoreClasses(loader, type);
      }
      if (!watched.contains(type)) {
        return null;
      }
      if (JMX_IN_USE.contains(type)) {
        outcomes.publish();
        // Hadoop's class may have patches too.
        if (!ClassFiles.isHadoops(type)) {
          return null;
        }
      }
      return patch(loader == null ? ClassLoader.getSystemClassLoader() : loader, type, bytes);
    } catch (RuntimeException | LinkageError e) {
      // The JVM would swallow it.
      refuse("cannot patch " + type + ": " + e);
      return null;
    }
  }

  /** A daemon runs no user's code, but the site's settings name classes too, such as Log4j's. */
  private boolean isFirstUseOfHadoop(ClassLoader loader, byte[] classFile) {
    return (!process.isDaemon() || loader == ClassLoader.getSystemClassLoader())
        && !usersOfHadoop.contains(loader)
        && new String(classFile, ISO_8859_1).contains("org/apache/hadoop/");
  }

  /**
   * No agent hears of a class that is not found. So those that old code may name go to Hadoop's
   * loader now, before the JVM verifies the first such code.
   */
  private void restoreClasses(ClassLoader user, String firstType) {
    ClassLoader hadoop = SharedHadoopView.hadoopLoaderOf(user, firstType);
    if (hadoop != null) {
      PatchPlan plan = planOf(hadoop, SharedHadoopView.LANDMARK);
      define(plan.restoredClasses(), plan, hadoop);
    }
    usersOfHadoop.add(user);
  }

  private byte @Nullable [] patch(ClassLoader loader, String type, byte[] original) {
    PatchPlan plan = planOf(loader, type);
    if (!plan.changes(type)) {
      return null;
    }
    define(plan.addedFor(type), plan, loader);
    return weave(plan, type, original);
  }

  private void define(List<String> addedTypes, PatchPlan plan, ClassLoader loader) {
    for (String type : addedTypes) {
      if (ClassDefiner.finds(loader, type)) {
        continue;
      }
      byte[] classFile = weave(plan, type, plan.originalOf(type));
      try {
        if (!plan.patchesOf(type).isEmpty()) {
          definer.define(loader, type, classFile);
        }
      } catch (ReflectiveOperationException | RuntimeException e) {
        plan.failAllOf(
            type, "cannot add " + type + ": " + (e.getCause() == null ? e : e.getCause()));
        // Its classes count on the one that is missing.
        wovenJar = null;
        report(plan);
      }
    }
  }

  private byte[] weave(PatchPlan plan, String type, byte[] original) {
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
      plan.weaveAhead();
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
