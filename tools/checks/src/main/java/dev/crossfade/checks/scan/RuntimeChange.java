package dev.crossfade.checks.scan;

import dev.crossfade.agent.PatchPlan;
import dev.crossfade.selector.libraries.LibraryPlan;
import dev.crossfade.selector.libraries.Relocation;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A job, and the class paths that it has before and after a change of runtime. */
final class RuntimeChange {
  static final String HADOOP = "org/apache/hadoop/";

  final ClassPath job;
  final ClassPath oldRuntime;
  final ClassPath newRuntime;
  final boolean jobFirst;
  final Linker before;
  final Linker after;
  private final Set<String> copiedPackages;
  private final Map<String, Boolean> affected = new ConcurrentHashMap<>();

  /** What the job borrows after the move, if it does. */
  private final @Nullable LibraryPlan borrowed;

  RuntimeChange(ClassPath job, ClassPath oldRuntime, ClassPath newRuntime, boolean jobFirst) {
    this(job, oldRuntime, newRuntime, jobFirst, null);
  }

  private RuntimeChange(
      ClassPath job,
      ClassPath oldRuntime,
      ClassPath newRuntime,
      boolean jobFirst,
      @Nullable LibraryPlan borrowed) {
    this.borrowed = borrowed;
    this.job = job;
    this.oldRuntime = oldRuntime;
    this.newRuntime = newRuntime;
    this.jobFirst = jobFirst;
    copiedPackages = copiedPackages();
    before =
        new Linker(name -> outlineOn(oldRuntime, name), (caller, other) -> false, name -> false);
    after = new Linker(this::outlineAfter, this::haveSeparateLoaders, oldRuntime::has);
  }

  RuntimeChange borrowing(LibraryPlan plan) {
    return new RuntimeChange(job, oldRuntime, newRuntime, jobFirst, plan);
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
    return ofJdk != null ? ofJdk : sourceOn(runtime, name).outlineOf(name);
  }

  private @Nullable ClassOutline outlineAfter(String name) {
    if (borrowed == null) {
      return outlineOn(newRuntime, name);
    }
    boolean moved = name.startsWith(Relocation.PREFIX);
    ClassOutline outline =
        moved
            ? newRuntime.outlineOf(name.substring(Relocation.PREFIX.length()))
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
    return (jobFirst ? job.has(name) : !runtime.has(name)) ? job : runtime;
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
    return !jobFirst && oldRuntime.has(caller) && comesFromJob(caller) && !comesFromJob(other);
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

  /** Finds class files as the job's JVM would, for the patches to look at. */
  URLClassLoader loaderOn(ClassPath runtime) throws IOException {
    List<Path> files = new ArrayList<>(runtime.files());
    files.addAll(jobFirst ? 0 : files.size(), job.files());
    return PatchPlan.loaderOf(files);
  }
}
