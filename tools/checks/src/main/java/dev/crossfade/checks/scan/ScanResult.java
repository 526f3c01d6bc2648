package dev.crossfade.checks.scan;

import static java.util.stream.Collectors.toList;

import dev.crossfade.agent.Patches;
import dev.crossfade.cluster.home.HadoopChoice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The result of a scan. Its fields are what {@code --json} prints. */
public final class ScanResult {
  public final String from;
  public final String to;
  public final int classesChecked;

  /** Whether classes were checked, none was unreadable or out of reach, and no finding remains. */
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
   * @param packages the job's packages to check, or none for all
   * @param progress is told when a Hadoop has to be downloaded
   */
  public static ScanResult of(
      Job job, HadoopChoice from, HadoopChoice to, List<String> packages, Consumer<String> progress)
      throws IOException {
    try (ClassPath classes = ClassPath.ofJob(job.jars, null);
        RuntimePair runtimes = new RuntimePair(from.home(progress), to.home(progress))) {
      return new ScanResult(job, classes, runtimes, packages);
    }
  }

  ScanResult(Job job, ClassPath classes, RuntimePair runtimes, List<String> packages)
      throws IOException {
    from = runtimes.oldHome.version().toString();
    to = runtimes.newHome.version().toString();
    RuntimeChange change = new RuntimeChange(classes, runtimes, job.order);
    Scanner scanner = new Scanner(change, packages);
    classesChecked = scanner.checked.size();
    bundles = BundledLibrary.in(change, scanner.usersOfCopies);
    changedProviders =
        scanner.providers.values().stream()
            .filter(provider -> !provider.callers.isEmpty())
            .collect(toList());
    Collection<BrokenUse> brokenWhenBorrowing = scanner.brokenUses;
    if (job.borrows && runtimes.lendsLibraries() && scanner.mayDifferWhenBorrowing()) {
      LentLibraries libraries = runtimes.lentLibraries();
      brokenWhenBorrowing = new Scanner(change.borrowing(libraries), packages).brokenUses;
      changedProviders.forEach(provider -> provider.keptByBorrowing = libraries.keeps(provider));
    }
    List<PatchTrial> trials = PatchTrial.allFor(change);
    findings = Finding.of(scanner.brokenUses, brokenWhenBorrowing, change, trials);
    trials.forEach(trial -> addPatchedClasses(trial, change, scanner.checked));
    dropThosePatchedToday(change);
    unreadable.addAll(classes.unreadable);
    unreadable.addAll(change.unreadable);
    notChecked = new ArrayList<>(job.missing);
    notChecked.addAll(new Coverage(change, runtimes.newHome.version(), scanner).gaps);
    notChecked.addAll(job.leftOut);
    links = isCovered() && classesChecked > 0 && unreadable.isEmpty() && job.missing.isEmpty();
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

  private void dropThosePatchedToday(RuntimeChange change) {
    patchedClasses.forEach(
        (id, classes) ->
            new WovenPatch(Patches.withId(id), file -> change.find(change.oldRuntime, file))
                .plan
                .types()
                .forEach(type -> classes.remove(Signatures.dotted(type))));
    patchedClasses.values().removeIf(Set::isEmpty);
  }

  public boolean hasFindings() {
    return !(findings.isEmpty()
        && bundles.isEmpty()
        && changedProviders.isEmpty()
        && patchedClasses.isEmpty()
        && unreadable.isEmpty());
  }
}
