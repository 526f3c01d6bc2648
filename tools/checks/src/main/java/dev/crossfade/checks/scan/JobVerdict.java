package dev.crossfade.checks.scan;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.message.Listing;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The outcome for one of many jobs. Its fields are what {@code --json} prints. */
public final class JobVerdict {
  private static final int NAMED = 3;

  public final String name;
  public final Job.@Nullable Application application;
  public final Verdict verdict;

  /** The main cause of the verdict, in a line. Empty for a job that links as it is. */
  public final String reason;

  public final List<String> jars;
  public final ClassOrder classOrder;
  public final boolean mayBorrow;

  /** Null if no jar was scanned. */
  public final @Nullable ScanResult scan;

  JobVerdict(Job job, Verdict verdict, String reason, @Nullable ScanResult scan) {
    name = job.name;
    application = job.application;
    this.verdict = verdict;
    this.reason = reason;
    jars = job.jars.stream().map(jar -> String.valueOf(jar.getFileName())).collect(toList());
    classOrder = job.order;
    mayBorrow = job.borrows;
    this.scan = scan;
  }

  static JobVerdict of(Job job, ScanResult scan) {
    List<Finding> remaining = scan.findings.stream().filter(Finding::remains).collect(toList());
    if (!remaining.isEmpty()) {
      String first = remaining.get(0).subject + " " + remaining.get(0).problem;
      String more = remaining.size() == 1 ? "" : ", and " + (remaining.size() - 1) + " more";
      return new JobVerdict(job, Verdict.DOES_NOT_LINK, first + more, scan);
    }
    if (!scan.links) {
      Verdict verdict = scan.classesChecked == 0 ? Verdict.NOT_CHECKED : Verdict.CHECKED_IN_PART;
      return new JobVerdict(job, verdict, gapOf(job, scan), scan);
    }
    Set<String> borrowed = distinct(scan, finding -> finding.borrowedJar);
    if (!borrowed.isEmpty()) {
      return new JobVerdict(job, Verdict.LINKS_IF_BORROWING, Listing.some(borrowed, NAMED), scan);
    }
    Set<String> patches = distinct(scan, finding -> finding.patch);
    patches.addAll(scan.patchedClasses.keySet());
    Verdict verdict = patches.isEmpty() ? Verdict.LINKS : Verdict.LINKS_IF_PATCHED;
    return new JobVerdict(job, verdict, Listing.some(patches, NAMED), scan);
  }

  private static String gapOf(Job job, ScanResult scan) {
    if (!job.missing.isEmpty()) {
      return Listing.some(job.missing, 1);
    }
    return scan.unreadable.isEmpty()
        ? Listing.some(scan.notChecked, 1)
        : "malformed: " + Listing.some(scan.unreadable, 1);
  }

  private static Set<String> distinct(ScanResult scan, Function<Finding, @Nullable String> part) {
    return scan.findings.stream()
        .map(part)
        .filter(Objects::nonNull)
        .collect(toCollection(TreeSet::new));
  }
}
