package dev.crossfade.checks.scan;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.message.Listing;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** The scans of many jobs. Its fields are what {@code --json} prints. */
public final class BatchScan {
  public final String from;
  public final String to;

  /** The number of jobs with each verdict. */
  public final Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);

  /** Why there may be jobs that are not listed at all. */
  public final List<String> notListed;

  /** The most pressing first. */
  public final List<JobVerdict> jobs = new ArrayList<>();

  private final transient RuntimePair runtimes;
  private final transient List<String> packages;
  private final transient ParsedJars parsed;
  private final transient Map<Object, ScanResult> byInputs = new HashMap<>();

  /**
   * Scans the jobs one after another. One that cannot be read does not stop the rest.
   *
   * @param packages the packages to check in the jobs that have them, or none for all
   * @param progress is told after each job how many are done
   */
  public BatchScan(
      List<Job> found,
      List<String> notListed,
      RuntimePair runtimes,
      List<String> packages,
      IntConsumer progress) {
    from = runtimes.oldHome.version().toString();
    to = runtimes.newHome.version().toString();
    this.notListed = notListed;
    this.runtimes = runtimes;
    this.packages = packages;
    parsed = new ParsedJars(runtimes::mayChange);
    for (Job job : found) {
      JobVerdict judged = judge(job);
      jobs.add(judged);
      verdicts.merge(judged.verdict, 1, Integer::sum);
      progress.accept(jobs.size());
    }
    jobs.sort(comparing(job -> job.verdict));
  }

  private JobVerdict judge(Job job) {
    if (job.selfContained) {
      return new JobVerdict(job, Verdict.SELF_CONTAINED, "it keeps its own Hadoop", null);
    }
    if (job.jars.isEmpty()) {
      return notChecked(
          job, job.missing.isEmpty() ? "it has no jar" : Listing.some(job.missing, 1));
    }
    try {
      ScanResult scan = byInputs.get(job.inputs());
      if (scan == null) {
        scan = scan(job);
        byInputs.put(job.inputs(), scan);
      }
      return JobVerdict.of(job, scan);
    } catch (CrossfadeException e) {
      return notChecked(job, String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException e) {
      // The jars are anybody's, and ASM and the weaver fail in many ways on a malformed class.
      return notChecked(job, Printable.withoutTrace(e));
    }
  }

  private ScanResult scan(Job job) throws IOException {
    try (ClassPath classes = ClassPath.ofJob(job.jars, parsed)) {
      List<String> own =
          packages.stream().filter(name -> Scanner.hasPackage(classes, name)).collect(toList());
      return new ScanResult(job, classes, runtimes, own.isEmpty() ? packages : own);
    }
  }

  private static JobVerdict notChecked(Job job, String reason) {
    return new JobVerdict(job, Verdict.NOT_CHECKED, reason, null);
  }

  /**
   * Whether no job is known to break, and none may have been missed.
   *
   * @param allowUnchecked whether it is enough that some job was checked
   */
  public boolean passes(boolean allowUnchecked) {
    return verdicts.keySet().stream().anyMatch(Verdict::passes)
        && (allowUnchecked || notListed.isEmpty())
        && verdicts.keySet().stream()
            .allMatch(verdict -> verdict.passes() || (allowUnchecked && verdict.isUnchecked()));
  }

  public boolean hasFindings() {
    return jobs.stream().anyMatch(job -> job.scan != null && job.scan.hasFindings());
  }
}
