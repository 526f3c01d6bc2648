package dev.crossfade.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The changes that one Hadoop needs. It weaves all of a patch's changes, or none. */
public final class PatchPlan {
  /** Held here, as nothing else keeps it alive. */
  @SuppressWarnings({"unused", "FieldCanBeLocal"})
  private final @Nullable ClassLoader view;

  private final ClassFiles hadoop;
  private final PatchResults results = new PatchResults();

  /** By class, each change with the id of its patch. */
  private final Map<String, Map<Change, String>> needed = new TreeMap<>();

  /** Those of the changes that add a class, in the order in which they are declared. */
  private final List<Change> additions = new ArrayList<>();

  private final Set<String> formatsTurnedOff = new TreeSet<>();

  /** The classes that have been woven once, so that any failure in them is known. */
  private final Set<String> tried = ConcurrentHashMap.newKeySet();

  private final Map<String, WovenClass> wovenAhead = new ConcurrentHashMap<>();

  /** Only looks. Byte Buddy does not start until a class is woven. */
  public PatchPlan(
      ClassLoader loader, ProcessType process, AgentOptions options, List<Patch> patches) {
    view = loader instanceof SharedHadoopView ? loader : null;
    hadoop = new ClassFiles(loader);
    ReleaseLineCheck formats = new ReleaseLineCheck(hadoop, options);
    Map<String, String> unfit = new LinkedHashMap<>();
    for (Patch patch : patches) {
      try {
        results.put(patch.id(), outcomeOf(patch, process, options, formats));
      } catch (PatchException e) {
        results.put(patch.id(), Outcome.FAILED);
        unfit.put(patch.id(), String.valueOf(e.getMessage()));
      }
    }
    for (Map.Entry<String, String> patch : unfit.entrySet()) {
      fail(patch.getKey(), patch.getValue());
    }
  }

  public PatchPlan(ClassLoader loader, ProcessType process, Set<String> off) {
    this(loader, process, AgentOptions.off(off), Patches.ALL);
  }

  private Outcome outcomeOf(
      Patch patch, ProcessType process, AgentOptions options, ReleaseLineCheck formats) {
    boolean isFormat = patch.group() == PatchGroup.FORMATS;
    boolean runsHere = false;
    List<Change> changes = new ArrayList<>();
    for (Change change : patch.changes()) {
      if (change.runsIn(process, hadoop)) {
        runsHere = true;
        if (change.isNeededBy(hadoop)) {
          changes.add(change);
        }
      }
    }
    if (options.turnedOff().contains(patch.id())) {
      if (isFormat && !changes.isEmpty()) {
        formatsTurnedOff.add(patch.id());
      }
      return Outcome.OFF;
    }
    if (isFormat && runsHere) {
      formats.check(patch, !changes.isEmpty());
    }
    plan(changes, patch);
    return changes.isEmpty() ? Outcome.NOT_NEEDED : Outcome.APPLIED;
  }

  private void plan(List<Change> changes, Patch patch) {
    for (Change change : changes) {
      if (!change.addsClass() && !hadoop.has(change.type)) {
        throw new PatchException("there is no class " + change.type.replace('/', '.'));
      }
    }
    for (Change change : changes) {
      needed.putIfAbsent(change.type, new LinkedHashMap<>());
      requireNonNull(needed.get(change.type)).put(change, patch.id());
      if (change.addsClass()) {
        additions.add(change);
      }
    }
  }

  /** Weaves every patch into a Hadoop on disk, in memory, to learn the outcomes. */
  public static PatchPlan of(List<Path> jars, AgentOptions options) throws IOException {
    try (URLClassLoader loader = loaderOf(jars)) {
      PatchPlan plan = new PatchPlan(loader, ProcessType.CLIENT, options, Patches.ALL);
      plan.weaveAhead();
      return plan;
    }
  }

  /** A loader that sees the JDK and these jars, and not the Hadoop of this JVM. */
  public static URLClassLoader loaderOf(List<Path> jars) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    return new URLClassLoader(
        urls.toArray(new URL[0]), ClassLoader.getSystemClassLoader().getParent()) {
      /**
       * The inherited method reads through the JVM's cache of jars, and closes them under others.
       */
      @Override
      public @Nullable InputStream getResourceAsStream(String name) {
        URL file = getResource(name);
        if (file == null) {
          return null;
        }
        try {
          URLConnection connection = file.openConnection();
          connection.setUseCaches(false);
          return connection.getInputStream();
        } catch (IOException unreadable) {
          return null;
        }
      }
    };
  }

  List<WovenClass> weaveAll() {
    weaveAhead();
    List<WovenClass> woven = new ArrayList<>();
    for (String type : needed.keySet()) {
      byte[] original = originalOf(type);
      woven.add(new WovenClass(type, original, weave(type, original)));
    }
    return woven;
  }

  /** An added class is made from nothing. */
  byte[] originalOf(String type) {
    return adds(type) ? new byte[0] : hadoop.read(type);
  }

  /** The class as this Hadoop has it with the patches, which may be the ones that add it. */
  public byte[] weave(String type) {
    return weave(type, originalOf(type));
  }

  /**
   * The class with each patch that fits this Hadoop whole. A class that has been loaded cannot be
   * taken back, so the other classes of those patches are woven first.
   */
  public byte[] weave(String type, byte[] original) {
    Set<String> others = typesOf(Patches.withDependencies(patchesOf(type)));
    others.remove(type);
    weaveAhead(others);
    WovenClass ahead = wovenAhead.remove(type);
    return ahead != null && ahead.origin.equals(WovenClass.fingerprint(original))
        ? ahead.bytes
        : weaveAlone(type, original, new ChangeWeaver(hadoop));
  }

  private Set<String> typesOf(Set<String> ids) {
    Set<String> types = new TreeSet<>();
    for (Map.Entry<String, Map<Change, String>> type : needed.entrySet()) {
      if (!Collections.disjoint(type.getValue().values(), ids)) {
        types.add(type.getKey());
      }
    }
    return types;
  }

  /** Finds out whether all changes fit, and keeps the results until the classes load. */
  void weaveAhead() {
    weaveAhead(needed.keySet());
  }

  private void weaveAhead(Set<String> types) {
    ChangeWeaver weaver = new ChangeWeaver(hadoop);
    for (String type : types) {
      if (!tried.contains(type)) {
        byte[] original = originalOf(type);
        wovenAhead.put(type, new WovenClass(type, original, weaveAlone(type, original, weaver)));
      }
    }
  }

  private byte[] weaveAlone(String type, byte[] original, ChangeWeaver weaver) {
    byte[] bytes = original;
    // The agent may meet the launcher's woven classes.
    if (!new String(original, ISO_8859_1).contains(HelperInliner.MARK)) {
      for (Map.Entry<Change, String> change : changesTo(type).entrySet()) {
        try {
          bytes = weaver.apply(change.getKey(), bytes);
        } catch (RuntimeException | LinkageError e) {
          fail(change.getValue(), e instanceof PatchException ? "" + e.getMessage() : e.toString());
          return weaveAlone(type, original, weaver);
        }
      }
    }
    tried.add(type);
    return bytes;
  }

  void failAllOf(String type, String reason) {
    for (String id : patchesOf(type)) {
      fail(id, reason);
    }
  }

  private void fail(String id, String reason) {
    results.fail(id, reason);
    // They may hold a part of that patch.
    wovenAhead.clear();
  }

  /** Those of the patches that have not failed. */
  private Map<Change, String> changesTo(String type) {
    Map<Change, String> changes =
        new LinkedHashMap<>(needed.getOrDefault(type, Collections.emptyMap()));
    changes.values().retainAll(results.applied());
    return changes;
  }

  /** The internal names of Hadoop's classes that some patch needs to change. */
  public Set<String> types() {
    Set<String> types = new TreeSet<>(needed.keySet());
    for (Change addition : additions) {
      types.remove(addition.type);
    }
    return types;
  }

  private boolean adds(String type) {
    for (Change addition : additions) {
      if (addition.type.equals(type)) {
        return true;
      }
    }
    return false;
  }

  /** The added classes that this one needs once it is woven. */
  public List<String> addedFor(String type) {
    Set<String> ids = Patches.withDependencies(patchesOf(type));
    List<String> types = new ArrayList<>();
    for (Change addition : additions) {
      if (!Collections.disjoint(patchesOf(addition.type), ids)) {
        types.add(addition.type);
      }
    }
    return types;
  }

  /** The added classes that users' code may name. */
  List<String> restoredClasses() {
    List<String> types = new ArrayList<>();
    for (Change addition : additions) {
      if (addition.kind == Change.Kind.RESTORED_CLASS) {
        types.add(addition.type);
      }
    }
    return types;
  }

  /** Whether some patch changes or adds this class. */
  public boolean changes(String type) {
    return needed.containsKey(type);
  }

  /** The ids of the patches that change this class. */
  public Set<String> patchesOf(String type) {
    return new TreeSet<>(changesTo(type).values());
  }

  /** The format patches that this JVM needs, and that are off. */
  Set<String> formatsTurnedOff() {
    return Collections.unmodifiableSet(formatsTurnedOff);
  }

  /** The JVMs in which this Hadoop needs the patch. */
  public Set<ProcessType> processesOf(String id) {
    Set<ProcessType> processes = EnumSet.noneOf(ProcessType.class);
    for (Map<Change, String> changes : needed.values()) {
      changes.forEach(
          (change, patch) ->
              processes.addAll(patch.equals(id) ? change.processes : Collections.emptySet()));
    }
    return processes;
  }

  public PatchResults results() {
    return results;
  }

  /** As {@link PatchResults#failures}. */
  public Map<String, String> failures() {
    return results.failures();
  }

  @Override
  public String toString() {
    return results.toString();
  }
}
