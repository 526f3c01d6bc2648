package dev.crossfade.checks.scan;

import dev.crossfade.selector.libraries.Relocation;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A job, and the class paths that it has before and after a change of runtime. */
final class RuntimeChange {
  static final String HADOOP = "org/apache/hadoop/";

  final RuntimePair runtimes;
  final ClassPath job;
  final ClassPath oldRuntime;
  final ClassPath newRuntime;
  final ClassOrder order;
  final Linker before;
  final Linker after;

  /** The runtimes' malformed classes that this job has met. */
  final Set<String> unreadable;

  private final Set<String> copiedPackages;
  private final Map<String, Boolean> affected;
  private final Map<String, Set<Use>> usesByClass;

  /** What the job borrows after the move, if it does. */
  private final @Nullable LentLibraries borrowed;

  RuntimeChange(ClassPath job, RuntimePair runtimes, ClassOrder order) {
    this(job, runtimes, order, null, null);
  }

  /** What does not depend on borrowing is shared with the same change without it. */
  private RuntimeChange(
      ClassPath job,
      RuntimePair runtimes,
      ClassOrder order,
      @Nullable LentLibraries borrowed,
      @Nullable RuntimeChange plain) {
    this.borrowed = borrowed;
    this.job = job;
    this.runtimes = runtimes;
    this.order = order;
    oldRuntime = runtimes.older;
    newRuntime = runtimes.newer;
    unreadable = plain != null ? plain.unreadable : ConcurrentHashMap.newKeySet();
    affected = plain != null ? plain.affected : new ConcurrentHashMap<>();
    usesByClass = plain != null ? plain.usesByClass : new ConcurrentHashMap<>();
    copiedPackages = plain != null ? plain.copiedPackages : copiedPackages();
    before =
        plain != null
            ? plain.before
            : new Linker(
                name -> outlineOn(oldRuntime, name), (caller, other) -> false, name -> false);
    after = new Linker(this::outlineAfter, this::haveSeparateLoaders, oldRuntime::has);
  }

  RuntimeChange borrowing(LentLibraries libraries) {
    return new RuntimeChange(job, runtimes, order, libraries, this);
  }

  /** Most of their top-level classes are a runtime's. A job may add a few to Hadoop's packages. */
  private Set<String> copiedPackages() {
    Map<String, Integer> balances = new HashMap<>();
    for (String name : job.names()) {
      if (name.indexOf('$') < 0) {
        balances.merge(packageOf(name), isInARuntime(name) ? 1 : -1, Integer::sum);
      }
    }
    balances.values().removeIf(balance -> balance <= 0);
    return balances.keySet();
  }

  private static String packageOf(String name) {
    return name.substring(0, name.lastIndexOf('/') + 1);
  }

  boolean isInARuntime(String name) {
    return oldRuntime.has(name) || newRuntime.has(name);
  }

  private @Nullable ClassOutline outlineOn(ClassPath runtime, String name) {
    ClassOutline ofJdk = JdkClasses.outlineOf(name);
    return ofJdk != null ? ofJdk : outlineIn(sourceOn(runtime, name), name);
  }

  private @Nullable ClassOutline outlineIn(ClassPath source, String name) {
    ClassOutline outline = source.outlineOf(name);
    if (outline == null) {
      noteIfUnreadable(source, name);
    }
    return outline;
  }

  /** A runtime remembers what other jobs have met, too. */
  void noteIfUnreadable(ClassPath source, String name) {
    if (source.has(name) && source.isUnreadable(source.entryOf(name))) {
      unreadable.add(source.entryOf(name).location());
    }
  }

  /** The uses in a class of the job that may link differently. Null if it is malformed. */
  @Nullable Set<Use> usesOf(String name) {
    return usesByClass.computeIfAbsent(
        name,
        first ->
            job.usesOf(name, owner -> isAffected(owner) || runtimes.hasChangedProvider(owner)));
  }

  private @Nullable ClassOutline outlineAfter(String name) {
    if (borrowed == null) {
      return outlineOn(newRuntime, name);
    }
    boolean moved = name.startsWith(Relocation.PREFIX);
    ClassOutline outline =
        moved
            ? outlineIn(newRuntime, name.substring(Relocation.PREFIX.length()))
            : outlineOn(newRuntime, name);
    return outline != null && (moved || sourceOn(newRuntime, name) == newRuntime)
        ? outline.renamed(borrowed.relocationIn(outline.name)::apply)
        : outline;
  }

  /** Which of the job and the runtimes supplies the class. */
  ClassPath sourceOn(ClassPath runtime, String name) {
    if (borrowed != null
        && runtime == newRuntime
        && (borrowed.hides(name) || borrowed.lends(name))) {
      return borrowed.lends(name) && !job.has(name) ? oldRuntime : job;
    }
    return (order.prefersJob(name) ? job.has(name) : !runtime.has(name)) ? job : runtime;
  }

  /** The name of the jar that has the class before the move, or else only after it. */
  String jarBeforeOf(String name) {
    ClassPath source = oldRuntime.has(name) ? oldRuntime : job.has(name) ? job : newRuntime;
    return source.has(name) ? source.entryOf(name).jar.name : "its library";
  }

  /** Whether a class of the new runtime has its own copy of the other, whatever the job brings. */
  boolean hasOwnCopy(String user, String name) {
    return borrowed != null && !borrowed.relocationIn(user).apply(name).equals(name);
  }

  /**
   * Whether it is a third party's class that the old runtime has, and the new one has not as is.
   */
  boolean isOfChangedLibrary(String name) {
    return !name.startsWith(HADOOP)
        && oldRuntime.has(name)
        && oldRuntime.checksumOf(name) != newRuntime.checksumOf(name);
  }

  /** Whether the class is the job's after the move. */
  boolean comesFromJob(String name) {
    return job.has(name) && sourceOn(newRuntime, name) == job && JdkClasses.outlineOf(name) == null;
  }

  /** The two had one loader. Now {@code hadoop jar} loads the job's copy of the first apart. */
  private boolean haveSeparateLoaders(String caller, String other) {
    return order == ClassOrder.HADOOP_FIRST
        && oldRuntime.has(caller)
        && comesFromJob(caller)
        && !comesFromJob(other);
  }

  /** Whether the job's class is its copy of a library of Hadoop's, and not its own code. */
  boolean isCopy(String name) {
    return isInARuntime(name) || copiedPackages.contains(packageOf(name));
  }

  /** Whether a use of the class can link differently. Most of a large job's uses cannot. */
  boolean isAffected(String name) {
    Boolean known = affected.get(name);
    if (known == null) {
      known =
          before.hierarchyOf(name).types.stream()
              .map(type -> type.name)
              .filter(type -> JdkClasses.outlineOf(type) == null)
              .anyMatch(this::isCopy);
      affected.put(name, known);
    }
    return known;
  }

  /** Finds a file as the job's JVM would, for the patches to look at. */
  ClassPath.@Nullable Entry find(ClassPath runtime, String file) {
    return (takesFromJob(runtime, file) ? job : runtime).find(file);
  }

  boolean takesFromJob(ClassPath runtime, String file) {
    return job.find(file) != null && (order.prefersJob(file) || runtime.find(file) == null);
  }
}
