package dev.crossfade.selector.libraries;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Jars of Hadoop 2 that belong together, as they share a top package, such as Jersey's. */
final class Library {
  final Set<String> roots = new TreeSet<>();
  final List<JarIndex> oldJars = new ArrayList<>();
  private Relocation relocation = Relocation.NONE;

  private Library(JarIndex jar) {
    oldJars.add(jar);
    jar.classes.stream()
        .filter(name -> !Packages.isStandard(name))
        .forEach(name -> roots.add(Packages.rootOf(name)));
  }

  /** The libraries of which Hadoop 3 has another release, under the same names. */
  static List<Library> changedBetween(JarSet old, JarSet runtime) {
    List<Library> libraries = new ArrayList<>();
    for (JarIndex jar : old.jars) {
      Library joined = new Library(jar);
      for (Iterator<Library> others = libraries.iterator(); others.hasNext(); ) {
        Library other = others.next();
        if (!Collections.disjoint(joined.roots, other.roots)) {
          joined.roots.addAll(other.roots);
          joined.oldJars.addAll(other.oldJars);
          others.remove();
        }
      }
      libraries.add(joined);
    }
    libraries.removeIf(
        library -> library.oldClasses().noneMatch(name -> differs(name, old, runtime)));
    libraries.forEach(library -> library.addNewRoots(old, runtime));
    return libraries;
  }

  /** A new release may have gained a top package, as Guava has {@code com/google/thirdparty}. */
  private void addNewRoots(JarSet old, JarSet runtime) {
    Set<JarIndex> newJars = new HashSet<>();
    oldClasses().forEach(name -> runtime.jarOf(name).ifPresent(newJars::add));
    newJars.removeIf(
        jar -> jar.classes.stream().filter(this::has).count() * 2 < jar.classes.size());
    newJars.stream()
        .flatMap(jar -> jar.classes.stream())
        .filter(name -> !Packages.isStandard(name) && !old.hasPackageOf(name))
        .forEach(name -> roots.add(Packages.rootOf(name)));
    relocation = Relocation.of(roots);
  }

  private static boolean differs(String name, JarSet old, JarSet runtime) {
    String file = name + JarIndex.CLASS;
    return runtime.hasClass(name)
        && !runtime
            .jarOf(name)
            .map(jar -> jar.checksumOf(file))
            .equals(old.jarOf(name).map(jar -> jar.checksumOf(file)));
  }

  Stream<String> oldClasses() {
    return oldJars.stream().flatMap(jar -> jar.classes.stream()).filter(this::has);
  }

  Set<String> oldJarNames() {
    return oldJars.stream().map(JarIndex::fileName).collect(toCollection(TreeSet::new));
  }

  boolean has(String name) {
    return roots.contains(Packages.rootOf(name));
  }

  boolean isMentionedIn(String text) {
    Set<String> mentioned = new HashSet<>();
    relocation.addMentions(text, mentioned);
    return !mentioned.isEmpty();
  }
}
