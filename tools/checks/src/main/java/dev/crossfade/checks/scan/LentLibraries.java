package dev.crossfade.checks.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.selector.libraries.LibraryPlan;
import dev.crossfade.selector.libraries.OldLibraries;
import dev.crossfade.selector.libraries.Relocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * What a scan needs of a {@link LibraryPlan}. To make a plan, every class of the new Hadoop has to
 * be inflated, which costs more than the rest of a scan. So the answers are kept between runs.
 */
final class LentLibraries {
  private final Answers answers;
  private final Relocation relocation;
  private final Map<String, Relocation> relocationByAdapter = new HashMap<>();

  /** The form in the cache. */
  @JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
  private static final class Answers {
    /** Changes with each jar that the answers were worked out from, or with. */
    String inputs = "";

    Set<String> lentClasses = new HashSet<>();
    Set<String> keptServices = new HashSet<>();
    Set<String> movedPackages = new HashSet<>();

    /** The classes of the new runtime in which fewer packages move, each with those that do. */
    Map<String, Set<String>> adapters = new HashMap<>();
  }

  private LentLibraries(Answers answers) {
    this.answers = answers;
    relocation = Relocation.of(answers.movedPackages);
    answers.adapters.forEach((name, moved) -> relocationByAdapter.put(name, Relocation.of(moved)));
  }

  static LentLibraries of(RuntimePair runtimes, Collection<ChangedProvider> providers, Path cache)
      throws IOException {
    Path file =
        cache.resolve(
            "scan-" + runtimes.oldHome.version() + "-to-" + runtimes.newHome.version() + ".json");
    String inputs = inputsOf(runtimes);
    Answers answers = read(file).filter(kept -> inputs.equals(kept.inputs)).orElse(null);
    if (answers == null) {
      answers = workOut(runtimes, providers);
      answers.inputs = inputs;
      keep(answers, file);
    }
    return new LentLibraries(answers);
  }

  private static String inputsOf(RuntimePair runtimes) throws IOException {
    List<Path> jars = new ArrayList<>(runtimes.older.files());
    jars.addAll(runtimes.newer.files());
    jars.add(OwnJars.jarOf(LibraryPlan.class));
    jars.add(OwnJars.jarOf(LentLibraries.class));
    StringBuilder text = new StringBuilder(System.getProperty("java.specification.version"));
    for (Path jar : jars) {
      BasicFileAttributes file = Files.readAttributes(jar, BasicFileAttributes.class);
      text.append('\n').append(jar.toAbsolutePath()).append(' ').append(file.size());
      text.append(' ').append(file.lastModifiedTime().toMillis());
    }
    return UUID.nameUUIDFromBytes(text.toString().getBytes(UTF_8)).toString();
  }

  private static Answers workOut(RuntimePair runtimes, Collection<ChangedProvider> providers)
      throws IOException {
    Answers answers = new Answers();
    try (LibraryPlan plan =
        LibraryPlan.of(OldLibraries.of(runtimes.oldHome), runtimes.newer.files())) {
      runtimes.older.names().stream().filter(plan::lends).forEach(answers.lentClasses::add);
      providers.stream()
          .filter(provider -> plan.keepsProvidersOf(provider.file))
          .forEach(provider -> answers.keptServices.add(provider.service));
      answers.movedPackages = plan.movedPackages();
      Relocation usual = plan.relocationIn("java/lang/Object");
      for (String name : runtimes.newer.names()) {
        Relocation own = plan.relocationIn(name);
        if (!own.equals(usual)) {
          answers.adapters.put(
              name,
              answers.movedPackages.stream()
                  .filter(root -> moves(own, root + "/Any"))
                  .collect(toSet()));
        }
      }
    }
    return answers;
  }

  private static Optional<Answers> read(Path file) {
    try {
      return Optional.ofNullable(new ObjectMapper().readValue(file.toFile(), Answers.class));
    } catch (IOException absentOrDamaged) {
      return Optional.empty();
    }
  }

  private static void keep(Answers answers, Path file) {
    Path draft = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID());
    try {
      Files.createDirectories(file.getParent());
      new ObjectMapper().writeValue(draft.toFile(), answers);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException notWritable) {
      // The next scan works them out again.
      draft.toFile().delete();
    }
  }

  private static boolean moves(Relocation relocation, String name) {
    return relocation.apply(name).startsWith(Relocation.PREFIX);
  }

  /** As {@link LibraryPlan#lends}. */
  boolean lends(String name) {
    return answers.lentClasses.contains(name);
  }

  /** As {@link LibraryPlan#hides}. */
  boolean hides(String name) {
    return moves(relocation, name);
  }

  /** As {@link LibraryPlan#keepsProvidersOf}. */
  boolean keeps(ChangedProvider provider) {
    return answers.keptServices.contains(provider.service);
  }

  /** As {@link LibraryPlan#relocationIn}, for the names that linking sees. */
  Relocation relocationIn(String name) {
    return relocationByAdapter.getOrDefault(name, relocation);
  }
}
