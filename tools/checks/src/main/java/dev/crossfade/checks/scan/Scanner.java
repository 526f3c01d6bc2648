package dev.crossfade.checks.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.checks.scan.Use.Kind;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a move breaks. It checks all of the job's own classes, but of its copies of Hadoop's
 * libraries only what those reach: the rest of a bundled Hadoop never loads.
 */
final class Scanner {
  private final RuntimeChange change;
  final Queue<BrokenUse> brokenUses = new ConcurrentLinkedQueue<>();
  private final List<String> prefixes;
  final Set<String> reached = new HashSet<>();

  /** Those of the reached classes that could be read. */
  final Set<String> checked = ConcurrentHashMap.newKeySet();

  /** For each class that the job has a copy of, the first of its own classes that uses it. */
  final Map<String, String> usersOfCopies = new ConcurrentHashMap<>();

  /** By the class through which code uses each. */
  final Map<String, ChangedProvider> providers;

  /** With no packages, it checks them all. */
  Scanner(RuntimeChange change, List<String> packages) {
    this.change = change;
    providers = change.runtimes.changedProviders();
    prefixes = packages.stream().map(Scanner::prefixOf).collect(toList());
    List<String> loaded =
        change.job.names().stream().filter(change::comesFromJob).collect(toList());
    Set<String> next = new HashSet<>();
    if (packages.isEmpty()) {
      next.addAll(ownOf(loaded));
    }
    for (String name : packages) {
      next.addAll(within(name, loaded));
    }
    while (!next.isEmpty()) {
      reached.addAll(next);
      next = next.parallelStream().flatMap(this::check).collect(toSet());
      next.removeAll(reached);
    }
    change.job.services.forEach(this::checkProviders);
    if (change.order == ClassOrder.JOB_FIRST) {
      change.newRuntime.names().parallelStream().forEach(this::checkHadoopsClass);
    }
  }

  private static String prefixOf(String packageName) {
    return packageName.replaceFirst("[.*]*$", ".").replace('.', '/');
  }

  static boolean hasPackage(ClassPath job, String packageName) {
    String prefix = prefixOf(packageName);
    return job.names().stream().anyMatch(name -> name.startsWith(prefix));
  }

  private List<String> ownOf(List<String> classes) {
    return classes.stream().filter(name -> !change.isCopy(name)).collect(toList());
  }

  /** A package that has only copies is taken whole, as the job's own jar may lie in a home. */
  private List<String> within(String packageName, List<String> loaded) {
    String prefix = prefixOf(packageName);
    List<String> inside = loaded.stream().filter(c -> c.startsWith(prefix)).collect(toList());
    if (inside.isEmpty()) {
      boolean hidden = hasPackage(change.job, packageName);
      throw new CrossfadeException(
          "--package: the job has no class of its own in "
              + Printable.quote(packageName)
              + (hidden ? " that the new runtime does not hide. Add --job-first" : ""));
    }
    List<String> own = ownOf(inside);
    return own.isEmpty() ? inside : own;
  }

  /** Returns the copies that the class makes the JVM load from the job. */
  private Stream<String> check(String name) {
    ClassOutline caller = change.job.outlineOf(name);
    Set<Use> inCode = change.usesOf(name);
    if (caller == null || inCode == null) {
      return Stream.empty();
    }
    checked.add(name);
    Set<Use> uses = new HashSet<>(inCode);
    if (change.isAffected(name) || providers.containsKey(String.valueOf(caller.superclass))) {
      uses.addAll(change.after.declarationsOf(caller));
    }
    Set<String> copies = new HashSet<>();
    for (Use use : uses) {
      String location = change.job.entryOf(name).jar.name;
      compare(caller, use, location, null);
      ChangedProvider provider = providers.get(use.owner);
      if (provider != null) {
        provider.callers.put(Signatures.dotted(name), location);
      }
      if (change.job.has(use.owner) && change.isCopy(use.owner)) {
        copies.add(use.owner);
      }
    }
    if (!change.isCopy(name)) {
      copies.forEach(copy -> usersOfCopies.merge(copy, name, BinaryOperator.minBy(naturalOrder())));
    }
    return copies.stream().filter(change::comesFromJob);
  }

  private void compare(ClassOutline caller, Use use, String location, @Nullable String service) {
    Fault fault = change.after.faultOf(caller, use);
    if (fault != null && change.before.faultOf(caller, use) == null) {
      brokenUses.add(new BrokenUse(caller.name, use, fault, location, service));
    }
  }

  /** ServiceLoader loads each class that a file lists, whether the job wants it or not. */
  private void checkProviders(ClassPath.Entry file) {
    String service = file.file.getName().replaceFirst(".*/", "").replace('.', '/');
    String location = file.location();
    if (change.after.hierarchyOf(service).types.isEmpty()) {
      return;
    }
    for (String line : new String(file.read(), UTF_8).split("\\R", -1)) {
      String name = line.replaceFirst("#.*", "").trim().replace('.', '/');
      TypeHierarchy provider = change.after.hierarchyOf(name);
      if (provider.types.isEmpty() && !change.before.hierarchyOf(name).types.isEmpty()) {
        Use use = new Use(Kind.MENTION, name);
        brokenUses.add(new BrokenUse(service, use, Fault.missingClass(name), location, service));
      }
      for (ClassOutline type : provider.types) {
        if (change.comesFromJob(type.name)
            && change.isCopy(type.name)
            && !checked.contains(type.name)) {
          Linker.supertypesOf(type).forEach(use -> compare(type, use, location, service));
        }
      }
    }
  }

  /** With the job first, Hadoop's own code gets the job's copy of Guava or of another library. */
  private void checkHadoopsClass(String name) {
    if (!name.startsWith(RuntimeChange.HADOOP)
        || name.contains("/server/")
        || change.job.has(name)) {
      return;
    }
    Map<Use, Fault> faults = faultsAgainstJob(change.newRuntime, change.after, name);
    faults.keySet().removeIf(use -> change.hasOwnCopy(name, use.owner));
    if (!faults.isEmpty()) {
      faults.keySet().removeAll(faultsAgainstJob(change.oldRuntime, change.before, name).keySet());
      String location = change.newRuntime.entryOf(name).jar.name;
      faults.forEach(
          (use, fault) -> brokenUses.add(new BrokenUse(name, use, fault, location, null)));
    }
  }

  private Map<Use, Fault> faultsAgainstJob(ClassPath runtime, Linker linker, String name) {
    Map<Use, Fault> faults = new HashMap<>();
    Set<Use> uses = change.runtimes.libraryUsesOf(runtime, name);
    if (uses == null) {
      change.noteIfUnreadable(runtime, name);
      return faults;
    }
    for (Use use : uses) {
      ClassOutline caller = change.comesFromJob(use.owner) ? runtime.outlineOf(name) : null;
      if (caller != null) {
        faults.compute(use, (same, none) -> linker.faultOf(caller, use));
      }
    }
    return faults;
  }

  /** If not, there is no need to work out what the job would borrow, which takes seconds. */
  boolean mayDifferWhenBorrowing() {
    return providers.values().stream().anyMatch(provider -> !provider.callers.isEmpty())
        || brokenUses.stream().anyMatch(use -> !use.fault.owner.startsWith(RuntimeChange.HADOOP))
        || change.job.names().stream().anyMatch(change::isOfChangedLibrary);
  }

  /** Whether the class is in the packages that the user chose. */
  boolean isWanted(String name) {
    return prefixes.isEmpty() || prefixes.stream().anyMatch(name::startsWith);
  }
}
