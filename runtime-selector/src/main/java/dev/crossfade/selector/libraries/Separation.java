package dev.crossfade.selector.libraries;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Decides which of the changed libraries a JVM can hold twice: the old release for the job, and the
 * new one for Hadoop. Each of the others stays one library, in Hadoop 3's release.
 */
final class Separation {
  private static final Pattern LOGGING =
      Pattern.compile("org/slf4j|org/apache/(log4j|logging|commons/logging)");

  /**
   * One that Hadoop 2's libraries had too is a seam that jobs really use, as between Curator and
   * ZooKeeper. Most members that a library removes were public only for its own sake.
   */
  private static final int WEIGHT_OF_AN_OLD_SIGNATURE = 30;

  final List<Library> separate;

  /** Each library that stays one, and why. */
  final Map<Library, String> shared = new LinkedHashMap<>();

  /**
   * Hadoop's classes that exist only to connect a job's objects of a library to Hadoop, such as
   * {@code AvroSerialization}, with the roots of that library. They use the job's release.
   */
  final Map<String, Set<String>> adapters = new HashMap<>();

  final List<LibraryUse> uses;

  private final JarSet old;
  private final JarSet runtime;
  private final Api oldApi;
  private final Api newApi;

  Separation(JarSet old, JarSet runtime) {
    this.old = old;
    this.runtime = runtime;
    oldApi = new Api(old);
    newApi = new Api(runtime);
    separate = Library.changedBetween(old, runtime);
    for (Library library : new ArrayList<>(separate)) {
      reasonInJars(library).ifPresent(reason -> share(library, reason));
    }
    uses = usesOf(Relocation.of(roots(), runtime));
    // A library that is shared may in turn have another one in its signatures.
    for (int before = -1; before != shared.size(); ) {
      before = shared.size();
      adapters.clear();
      for (Library library : new ArrayList<>(separate)) {
        reasonInClasses(library).ifPresent(reason -> share(library, reason));
      }
    }
  }

  Set<String> roots() {
    return separate.stream().flatMap(library -> library.roots.stream()).collect(toSet());
  }

  private void share(Library library, String reason) {
    separate.remove(library);
    shared.put(library, reason);
  }

  private List<LibraryUse> usesOf(Relocation libraries) {
    return runtime.jars.parallelStream()
        .flatMap(
            jar ->
                jar.classes.stream()
                    .map(
                        name ->
                            jar.classFile(name)
                                .filter(type -> type.name().equals(name))
                                .flatMap(type -> LibraryUse.of(jar, type, libraries))))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .collect(toList());
  }

  static boolean isLogging(String name) {
    return LOGGING.matcher(name).lookingAt();
  }

  private Optional<String> reasonInJars(Library library) {
    if (library.roots.stream().anyMatch(Separation::isLogging)) {
      return Optional.of("a JVM has one log");
    }
    return runtime.jars.stream()
        .flatMap(jar -> ServiceFile.in(jar).stream())
        .filter(file -> Packages.isStandard(file.service()) && !file.isOfTheJdk())
        .filter(file -> file.providers().stream().anyMatch(library::has))
        .findFirst()
        .map(file -> "it provides " + file.service().replace('/', '.') + " to Hadoop");
  }

  private Optional<String> reasonInClasses(Library library) {
    if (uses.stream().anyMatch(use -> use.hasNativeMethods && library.has(use.name))) {
      return Optional.of("it has native code");
    }
    List<LibraryUse> users =
        uses.stream()
            .filter(use -> !Collections.disjoint(use.mentioned, library.roots))
            .filter(use -> separate.stream().noneMatch(other -> other.has(use.name)))
            .collect(toList());
    Set<String> generated = new HashSet<>();
    Set<String> promised = new HashSet<>();
    for (LibraryUse use : users) {
      if (use.isGenerated) {
        generated.add(use.name);
      } else if (use.isPromised && use.exposes(library)) {
        promised.add(Packages.topLevelClassOf(use.name));
      }
    }
    if (!areAdapters(promised, library, users)) {
      return Optional.of("Hadoop's API has its types");
    }
    long signatures =
        users.stream()
            .filter(use -> !promised.contains(Packages.topLevelClassOf(use.name)))
            .filter(use -> !generated.contains(Packages.topLevelClassOf(use.name)))
            .flatMap(use -> use.signaturesWith(library))
            .mapToLong(member -> oldApi.has(member) ? WEIGHT_OF_AN_OLD_SIGNATURE : 1)
            .sum();
    // Either way, an old job loses some members. It gets the way that loses fewer.
    if (signatures > 0 && signatures >= removedMembersOf(library)) {
      return Optional.of("Hadoop's classes have its types");
    }
    promised.forEach(
        name -> adapters.computeIfAbsent(name, first -> new HashSet<>()).addAll(library.roots));
    return Optional.empty();
  }

  /** They exchange the library's objects with no other class, and link to its old release. */
  private boolean areAdapters(Set<String> candidates, Library library, List<LibraryUse> users) {
    if (candidates.isEmpty()) {
      return true;
    }
    Set<String> userNames = users.stream().map(use -> use.name).collect(toSet());
    for (LibraryUse use : users) {
      boolean isCandidate = candidates.contains(Packages.topLevelClassOf(use.name));
      if (use.partnersFor(library)
          .filter(userNames::contains)
          .anyMatch(other -> candidates.contains(Packages.topLevelClassOf(other)) != isCandidate)) {
        return false;
      }
      if (isCandidate
          && !use.read().references().stream()
              .filter(member -> library.has(member.owner))
              .allMatch(member -> oldApi.has(member) || !newApi.has(member))) {
        return false;
      }
    }
    return true;
  }

  private long removedMembersOf(Library library) {
    return library
        .oldClasses()
        .distinct()
        .filter(runtime::hasPackageOf)
        .map(old::classFile)
        .filter(Optional::isPresent)
        .flatMap(type -> Api.offeredBy(type.get()).stream())
        .filter(member -> !newApi.has(member))
        .count();
  }
}
