package dev.crossfade.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Patches classes as they load, in any class loader. Any other class costs one hash look-up. */
final class Transformer implements ClassFileTransformer {
  /** Either shows that this JVM uses JMX. Starting it ourselves would slow every other JVM. */
  private static final List<String> JMX_IN_USE =
      Arrays.asList(
          "javax/management/MBeanServerFactory", "org/apache/hadoop/metrics2/util/MBeans");

  private final Host host;
  private final Instrumentation instrumentation;
  private final Set<String> watched = new HashSet<>(JMX_IN_USE);
  private final Set<String> off = ConcurrentHashMap.newKeySet();
  private final Map<ClassLoader, Survey> surveys = Collections.synchronizedMap(new WeakHashMap<>());
  private final Map<String, WovenClass> wovenAhead = new ConcurrentHashMap<>();
  private final Outcomes outcomes = new Outcomes();
  private volatile @Nullable String wovenJar = System.getProperty(WovenJar.PROPERTY);
  private boolean configured;

  Transformer(Host host, Instrumentation instrumentation) {
    this.host = host;
    this.instrumentation = instrumentation;
    watched.addAll(Patches.changedTypes());
  }

  void turnOff(Set<String> ids) {
    if (off.addAll(ids) && configured) {
      // It was woven with the launcher's choice, and now the job has made its own.
      wovenJar = null;
    }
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
    Survey survey = surveyOf(loader, type);
    if (!survey.changes(type)) {
      return null;
    }
    WovenClass ahead = wovenAhead.remove(type);
    if (ahead != null && ahead.origin.equals(WovenClass.fingerprint(original))) {
      return ahead.bytes;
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
  private Survey surveyOf(ClassLoader loader, String firstType) {
    Survey known = surveys.get(loader);
    if (known != null) {
      return known;
    }
    Survey survey = new Survey(SharedHadoop.viewOf(loader, firstType), host, off);
    for (Class<?> loaded : instrumentation.getInitiatedClasses(loader)) {
      String type = loaded.getName().replace('.', '/');
      if (loaded.getClassLoader() == loader && survey.changes(type)) {
        survey.failAllOf(type, type + " was loaded too early; list this agent before others");
      }
    }
    if (host.isDaemon()) {
      // A failure must show at the start, and not at some call weeks later.
      survey.weaveAll().forEach(woven -> wovenAhead.put(woven.type, woven));
    }
    known = surveys.putIfAbsent(loader, survey);
    report(survey);
    return known == null ? survey : known;
  }

  private void report(Survey survey) {
    if (outcomes.add(survey)) {
      Agent.log(survey.toString());
    }
    if (host.isDaemon() && !survey.failures().isEmpty()) {
      Agent.stop(
          "a daemon does not run with a failed patch. To do without, end the -javaagent option"
              + " with =off="
              + String.join(",", survey.failures().keySet()));
    }
  }

  private void refuse(String reason) {
    if (host.isDaemon()) {
      Agent.stop(reason);
    }
    Agent.log(reason);
  }
}
