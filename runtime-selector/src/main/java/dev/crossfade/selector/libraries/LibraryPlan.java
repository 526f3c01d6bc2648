package dev.crossfade.selector.libraries;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Which of Hadoop 2's classes a job borrows on one Hadoop 3, and which of Hadoop 3's make way for
 * them. It depends on the jars alone, so every node with the same jars comes to the same plan.
 */
public final class LibraryPlan implements Closeable {
  final OldLibraries libraries;
  final JarSet old;
  final JarSet runtime;
  final Relocation relocation;
  private final Separation separation;

  /** The runtime's classes that name a library which moves. */
  private final Set<String> rewritten;

  private LibraryPlan(OldLibraries libraries, JarSet old, JarSet runtime) {
    this.libraries = libraries;
    this.old = old;
    this.runtime = runtime;
    separation = new Separation(old, runtime);
    Set<String> roots = separation.roots();
    relocation = Relocation.of(roots, runtime);
    rewritten =
        separation.uses.stream()
            .filter(use -> !Collections.disjoint(use.mentioned, roots))
            .map(use -> use.name)
            .collect(toSet());
  }

  /** Reads every class of the new jars, which takes a second or two. */
  public static LibraryPlan of(OldLibraries libraries, List<Path> newJars) throws IOException {
    JarSet old = libraries.open();
    JarSet runtime = null;
    try {
      runtime = new JarSet(newJars.stream().filter(Files::isRegularFile).collect(toList()));
      return new LibraryPlan(libraries, old, runtime);
    } catch (IOException | RuntimeException e) {
      old.close();
      if (runtime != null) {
        runtime.close();
      }
      throw e;
    }
  }

  /** Whether a job gets Hadoop 2's class of this name, unless it ships its own. */
  public boolean lends(String name) {
    return old.hasClass(name) && lendsPackageOf(name);
  }

  boolean lendsPackageOf(String file) {
    return relocation.moves(file) || !(runtime.hasPackageOf(file) || Separation.isLogging(file));
  }

  /** Whether Hadoop 3's class of this name is out of a job's sight. */
  public boolean hides(String name) {
    return relocation.moves(name);
  }

  /**
   * Whether a job finds the providers of this service that Hadoop 2 declared. The other services
   * are those that Hadoop 3 looks up too, and its Jersey 2 must not load a provider of Jersey 1.
   */
  public boolean keepsProvidersOf(ServiceFile declared) {
    return declared.isOfTheJdk()
        || !runtime.hasClass(declared.service())
        || hides(declared.service());
  }

  /** The names in one of the runtime's classes, as they are when a job borrows. */
  public Relocation relocationIn(String name) {
    Set<String> kept = separation.adapters.get(Packages.topLevelClassOf(name));
    return kept == null ? relocation : relocation.without(kept);
  }

  /** The top packages of the libraries that make way. */
  public Set<String> movedPackages() {
    return new TreeSet<>(separation.roots());
  }

  boolean rewrites(String name) {
    return rewritten.contains(name);
  }

  List<JarIndex> lentJars() {
    return old.jars.stream()
        .filter(jar -> jar.classes.stream().anyMatch(this::lends))
        .collect(toList());
  }

  /** What becomes of each old jar that Hadoop 3 has dropped or changed, in words. */
  public SortedMap<String, String> describe() {
    SortedMap<String, String> outcomes = new TreeMap<>();
    lentJars().forEach(jar -> outcomes.put(jar.fileName(), "lent, as Hadoop 3 has dropped it"));
    for (Library library : separation.separate) {
      library.oldJarNames().forEach(jar -> outcomes.put(jar, "lent, and Hadoop 3 keeps its own"));
    }
    separation.shared.forEach(
        (library, reason) ->
            library.oldJars.stream()
                .filter(
                    jar ->
                        jar.classes.stream().filter(this::lends).count() * 2 < jar.classes.size())
                .forEach(jar -> outcomes.put(jar.fileName(), "Hadoop 3's is used, as " + reason)));
    return outcomes;
  }

  @Override
  public void close() throws IOException {
    try {
      old.close();
    } finally {
      runtime.close();
    }
  }
}
