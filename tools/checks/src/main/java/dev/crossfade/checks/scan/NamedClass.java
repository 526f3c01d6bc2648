package dev.crossfade.checks.scan;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What becomes of a class that Hadoop loads by its name, on an old and on a new class path. */
public final class NamedClass {
  private final Optional<String> missingBefore;
  private final Optional<String> missingAfter;
  private final Optional<Path> jar;
  private final List<String> brokenUses;

  private NamedClass(String name, Side before, Side after) {
    missingBefore = before.linker.hierarchyOf(name).missing.stream().findFirst();
    missingAfter = after.linker.hierarchyOf(name).missing.stream().findFirst();
    jar =
        missingAfter.isPresent()
            ? before.jarOf(missingAfter.get())
            : after.jarOf(missingBefore.orElse(name));
    boolean isHadoops =
        name.startsWith(RuntimeChange.HADOOP)
            && !before.jarOf(name).map(Path::getFileName).equals(jar.map(Path::getFileName));
    brokenUses =
        isHadoops || missingBefore.isPresent() || missingAfter.isPresent()
            ? Collections.emptyList()
            : brokenUsesOf(name, before, after);
  }

  /** The names are as Java spells them. */
  public static Map<String, NamedClass> resolve(
      Collection<String> names, List<Path> oldJars, List<Path> newJars) throws IOException {
    try (ClassPath older = ClassPath.ofJars(oldJars);
        ClassPath newer = ClassPath.ofJars(newJars)) {
      Side before = new Side(older, older);
      Side after = new Side(newer, older);
      Map<String, NamedClass> classes = new HashMap<>();
      for (String name : names) {
        classes.put(name, new NamedClass(name.replace('.', '/'), before, after));
      }
      return classes;
    }
  }

  /** Follows the class's code through its own jar, nearest classes first. */
  private static List<String> brokenUsesOf(String name, Side before, Side after) {
    List<String> broken = new ArrayList<>();
    Optional<Path> ownJar = after.jarOf(name);
    Set<String> reached = new HashSet<>(Collections.singleton(name));
    Deque<String> next = new ArrayDeque<>(reached);
    while (!next.isEmpty()) {
      ClassOutline caller = after.classes.outlineOf(next.peek());
      Set<Use> uses = after.classes.parse(next.remove(), file -> CodeUses.in(file, any -> true));
      if (caller == null || uses == null) {
        continue;
      }
      uses.addAll(after.linker.declarationsOf(caller));
      TreeSet<String> faults = new TreeSet<>();
      for (Use use : uses) {
        Fault fault = after.linker.faultOf(caller, use);
        if (fault != null && before.linker.faultOf(caller, use) == null) {
          faults.add(Signatures.of(fault.owner, fault.member) + " " + fault.problem);
        }
      }
      faults.addAll(lostOverridesOf(caller, before, after));
      faults.forEach(fault -> broken.add("for " + Signatures.dotted(caller.name) + ", " + fault));
      uses.stream()
          .map(use -> use.owner)
          .sorted()
          .filter(owner -> after.jarOf(owner).equals(ownJar) && reached.add(owner))
          .forEach(next::add);
    }
    return broken;
  }

  /** Such a method still links, but Hadoop runs its own code instead. */
  private static List<String> lostOverridesOf(ClassOutline type, Side before, Side after) {
    List<String> lost = new ArrayList<>();
    type.members.forEach(
        (member, access) -> {
          if (TypeHierarchy.isVirtual(member, access)
              && !after.overriddenBy(type, member).isPresent()) {
            before
                .overriddenBy(type, member)
                .filter(owner -> owner.startsWith(RuntimeChange.HADOOP))
                .ifPresent(
                    owner ->
                        lost.add(
                            Signatures.of(owner, member)
                                + " is gone, so its override is never called"));
          }
        });
    return lost;
  }

  /** The class itself, or a supertype of it, that the old class path lacks. */
  public Optional<String> missingBefore() {
    return missingBefore.map(Signatures::dotted);
  }

  public Optional<String> missingAfter() {
    return missingAfter.map(Signatures::dotted);
  }

  /** Where one class path has what the other lacks. If neither lacks any, the class's new jar. */
  public Optional<Path> jar() {
    return jar;
  }

  /**
   * What the class uses or overrides on the old class path, and cannot on the new one, nearest
   * first.
   */
  public List<String> brokenUses() {
    return Collections.unmodifiableList(brokenUses);
  }

  private static final class Side {
    final ClassPath classes;
    final Linker linker;

    Side(ClassPath classes, ClassPath older) {
      this.classes = classes;
      this.linker = new Linker(this::outlineOf, (one, other) -> false, older::has);
    }

    private @Nullable ClassOutline outlineOf(String name) {
      ClassOutline ofJdk = JdkClasses.outlineOf(name);
      return ofJdk != null ? ofJdk : classes.outlineOf(name);
    }

    /** The nearest supertype that has this method. */
    Optional<String> overriddenBy(ClassOutline type, String method) {
      return linker.hierarchyOf(type.name).types.stream()
          .skip(1)
          .filter(
              parent ->
                  TypeHierarchy.isVirtual(
                      method, parent.members.getOrDefault(method, Modifier.STATIC)))
          .map(parent -> parent.name)
          .findFirst();
    }

    Optional<Path> jarOf(String name) {
      return classes.has(name) ? Optional.of(classes.entryOf(name).jar.file) : Optional.empty();
    }
  }
}
