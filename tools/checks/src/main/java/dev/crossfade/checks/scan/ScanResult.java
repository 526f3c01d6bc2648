package dev.crossfade.checks.scan;

import static java.util.stream.Collectors.toList;

import dev.crossfade.agent.Patches;
import dev.crossfade.cluster.home.HadoopChoice;
import dev.crossfade.selector.libraries.LibraryPlan;
import dev.crossfade.selector.libraries.OldLibraries;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The result of a scan. Its fields are what {@code --json} prints. */
public final class ScanResult {
  public final String from;
  public final String to;
  public final int classesChecked;

  /** Whether classes were checked, none was unreadable, and no finding remains. */
  public final boolean links;

  public final List<Finding> findings;
  public final List<BundledLibrary> bundles;
  public final List<ChangedProvider> changedProviders;

  /** By patch, the job's classes that need it only after the move, as Hive's check of versions. */
  public final SortedMap<String, SortedSet<String>> patchedClasses = new TreeMap<>();

  /** Also the runtimes' classes, as a fault shows only against the class that is used. */
  public final Set<String> unreadable = new TreeSet<>();

  public final List<String> notChecked;

  /**
   * Checks a job's jars against two Hadoops, and runs none of their code.
   *
   * @param jars in class path order, or directories of them
   * @param jobFirst whether the job's jars precede Hadoop's on the class path
   * @param borrows whether the job is offered the old Hadoop's libraries
   * @param packages the job's packages to check, or none for all
   * @param progress is told when a Hadoop has to be downloaded
   */
  public static ScanResult of(
      List<Path> jars,
      HadoopChoice from,
      HadoopChoice to,
      boolean jobFirst,
      boolean borrows,
      List<String> packages,
      Consumer<String> progress)
      throws IOException {
    try (ClassPath job = ClassPath.ofJob(jars)) {
      HadoopHome oldHome = from.home(progress);
      HadoopHome newHome = to.home(progress);
      try (ClassPath before = ClassPath.of(oldHome);
          ClassPath after = ClassPath.of(newHome)) {
        return new ScanResult(
            oldHome.version(),
            newHome.version(),
            new RuntimeChange(job, before, after, jobFirst),
            borrows && oldHome.version().line() == 2 && newHome.version().line() > 2
                ? Optional.of(OldLibraries.of(oldHome))
                : Optional.empty(),
            packages);
      }
    }
  }

  private ScanResult(
      HadoopVersion from,
      HadoopVersion to,
      RuntimeChange change,
      Optional<OldLibraries> libraries,
      List<String> packages)
      throws IOException {
    this.from = from.toString();
    this.to = to.toString();
    Scanner scanner = new Scanner(change, packages);
    classesChecked = scanner.checked.size();
    bundles = BundledLibrary.in(change, scanner.usersOfCopies);
    changedProviders =
        scanner.providers.values().stream()
            .filter(provider -> !provider.callers.isEmpty())
            .collect(toList());
    Collection<BrokenUse> brokenWhenBorrowing = scanner.brokenUses;
    if (libraries.isPresent() && scanner.mayDifferWhenBorrowing()) {
      try (LibraryPlan plan = LibraryPlan.of(libraries.get(), change.newRuntime.files())) {
        brokenWhenBorrowing = new Scanner(change.borrowing(plan), packages).brokenUses;
        for (ChangedProvider provider : changedProviders) {
          provider.keptByBorrowing = plan.keepsProvidersOf(provider.file);
        }
      }
    }
    try (URLClassLoader loader = change.loaderOn(change.newRuntime)) {
      List<PatchTrial> trials = PatchTrial.allFor(change, loader);
      findings = Finding.of(scanner.brokenUses, brokenWhenBorrowing, change, trials);
      trials.forEach(trial -> addPatchedClasses(trial, change, scanner.checked));
    }
    dropThosePatchedToday(change);
    Stream.of(change.job, change.oldRuntime, change.newRuntime)
        .forEach(classes -> unreadable.addAll(classes.unreadable));
    notChecked = new Coverage(change, to, scanner).gaps;
    links = isCovered() && classesChecked > 0 && unreadable.isEmpty();
  }

  /** Whether a patch or a borrowed library covers every finding. */
  public boolean isCovered() {
    return findings.stream().noneMatch(Finding::remains);
  }

  private void addPatchedClasses(PatchTrial patch, RuntimeChange change, Set<String> checked) {
    for (String type : patch.types()) {
      if (checked.contains(type) && !change.isCopy(type)) {
        patchedClasses
            .computeIfAbsent(patch.id, id -> new TreeSet<>())
            .add(Signatures.dotted(type));
      }
    }
  }

  private void dropThosePatchedToday(RuntimeChange change) throws IOException {
    if (!patchedClasses.isEmpty()) {
      try (URLClassLoader loader = change.loaderOn(change.oldRuntime)) {
        patchedClasses.forEach(
            (id, classes) ->
                PatchTrial.planOf(Patches.withId(id), loader)
                    .types()
                    .forEach(type -> classes.remove(Signatures.dotted(type))));
      }
      patchedClasses.values().removeIf(Set::isEmpty);
    }
  }

  public boolean hasFindings() {
    return !(findings.isEmpty()
        && bundles.isEmpty()
        && changedProviders.isEmpty()
        && patchedClasses.isEmpty()
        && unreadable.isEmpty());
  }
}
