package dev.crossfade.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The changes that one Hadoop needs, and the outcome of each patch. */
public final class Survey {
  /** Held here, as nothing else keeps it alive. */
  @SuppressWarnings({"unused", "FieldCanBeLocal"})
  private final @Nullable ClassLoader view;

  private final ClassFiles hadoop;
  private final Map<String, Outcome> outcomes = new LinkedHashMap<>();
  private final Map<String, String> failures = new LinkedHashMap<>();

  /** By class, each change with the id of its patch. */
  private final Map<String, Map<Change, String>> needed = new TreeMap<>();

  /** Only looks. Byte Buddy does not start until a class is woven. */
  Survey(ClassLoader loader, Host host, Set<String> off) {
    view = loader instanceof SharedHadoop ? loader : null;
    hadoop = new ClassFiles(loader);
    for (Patch patch : Patches.ALL) {
      outcomes.put(patch.id(), off.contains(patch.id()) ? Outcome.OFF : plan(patch, host));
    }
  }

  private Outcome plan(Patch patch, Host host) {
    Outcome outcome = Outcome.NOT_NEEDED;
    for (Change change : patch.changes()) {
      if (change.isNeeded(host, hadoop)) {
        needed.putIfAbsent(change.type, new LinkedHashMap<>());
        requireNonNull(needed.get(change.type)).put(change, patch.id());
        outcome = Outcome.APPLIED;
      }
    }
    return outcome;
  }

  /** Weaves every patch into a Hadoop on disk, in memory, to learn the outcomes. */
  public static Survey of(List<Path> jars, Set<String> off) throws IOException {
    try (URLClassLoader loader = loaderOf(jars)) {
      Survey survey = new Survey(loader, Host.CLIENT, off);
      survey.weaveAll();
      return survey;
    }
  }

  /** A loader that sees the JDK and these jars, and not the Hadoop of this JVM. */
  static URLClassLoader loaderOf(List<Path> jars) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    return new URLClassLoader(
        urls.toArray(new URL[0]), ClassLoader.getSystemClassLoader().getParent());
  }

  List<WovenClass> weaveAll() {
    List<WovenClass> woven = new ArrayList<>();
    for (String type : needed.keySet()) {
      byte[] original = hadoop.read(type);
      woven.add(new WovenClass(type, original, weave(type, original)));
    }
    return woven;
  }

  boolean changes(String type) {
    return needed.containsKey(type);
  }

  /** The ids of the patches that change this class. */
  Set<String> patchesOf(String type) {
    return new TreeSet<>(requireNonNull(needed.get(type)).values());
  }

  /** A change that fails is left out, and the others still apply. */
  byte[] weave(String type, byte[] original) {
    // The agent may meet the launcher's woven classes.
    if (new String(original, ISO_8859_1).contains(Graft.MARK)) {
      return original;
    }
    Weaver weaver = null;
    byte[] bytes = original;
    for (Map.Entry<Change, String> change : requireNonNull(needed.get(type)).entrySet()) {
      try {
        if (Reroute.isOne(change.getKey())) {
          bytes = Rerouter.apply(change.getKey(), bytes);
        } else {
          weaver = weaver == null ? new Weaver(hadoop) : weaver;
          bytes = weaver.apply(change.getKey(), bytes);
        }
      } catch (RuntimeException | LinkageError e) {
        fail(change.getValue(), e instanceof PatchException ? "" + e.getMessage() : e.toString());
      }
    }
    return bytes;
  }

  void failAllOf(String type, String reason) {
    for (String id : requireNonNull(needed.get(type)).values()) {
      fail(id, reason);
    }
  }

  private void fail(String id, String reason) {
    synchronized (outcomes) {
      outcomes.put(id, Outcome.FAILED);
      failures.putIfAbsent(id, reason);
    }
  }

  /** By patch id. */
  public Map<String, Outcome> outcomes() {
    synchronized (outcomes) {
      return new LinkedHashMap<>(outcomes);
    }
  }

  /** The JVMs in which this Hadoop needs the patch. */
  public Set<Host> hostsOf(String id) {
    Set<Host> hosts = EnumSet.noneOf(Host.class);
    for (Map<Change, String> changes : needed.values()) {
      changes.forEach(
          (change, patch) ->
              hosts.addAll(patch.equals(id) ? change.hosts : Collections.emptySet()));
    }
    return hosts;
  }

  /** Why each failed patch failed, by its id. */
  public Map<String, String> failures() {
    synchronized (outcomes) {
      return new LinkedHashMap<>(failures);
    }
  }

  /** Such as {@code patches applied: acl; not needed: libjars, umbilical; off: distcp}. */
  @Override
  public String toString() {
    Map<Outcome, StringJoiner> ids = new EnumMap<>(Outcome.class);
    Map<String, String> reasons = failures();
    for (Map.Entry<String, Outcome> patch : outcomes().entrySet()) {
      String id = patch.getKey();
      ids.putIfAbsent(patch.getValue(), new StringJoiner(", ", patch.getValue() + ": ", ""));
      requireNonNull(ids.get(patch.getValue()))
          .add(reasons.containsKey(id) ? id + " (" + reasons.get(id) + ")" : id);
    }
    StringJoiner line = new StringJoiner("; ", "patches ", "");
    for (StringJoiner group : ids.values()) {
      line.add(group.toString());
    }
    return line.toString();
  }
}
