package dev.crossfade.jobs.ramp;

import static java.util.stream.Collectors.toList;

import dev.crossfade.jobs.history.JobSummary;
import dev.crossfade.selector.Printable;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The weighted mean of the changes of many jobs, each against its own past. The job is the unit, as
 * the runs of one job fail together: its weight is bounded, and the error comes from how much the
 * jobs disagree.
 */
final class PairedChange {
  /** An hourly job thus counts about as much as ten daily ones. */
  private static final double MAX_WEIGHT = 10;

  private static final int NAMED_JOBS = 3;

  private long jobs;
  private double weights;
  private double weightedChanges;
  private double squaredWeights;
  private double squaredWeightsTimesChanges;
  private double squaredWeightedChanges;
  private double chanceVariance;
  private final NavigableMap<Double, JobSummary> worst = new TreeMap<>(Comparator.reverseOrder());

  /** {@code variance} is that of a single run, if nothing had changed. */
  void add(JobSummary job, double change, long runsNow, long runsBefore, double variance) {
    double precision = (double) runsNow * runsBefore / (double) (runsNow + runsBefore);
    double weight = Math.min(MAX_WEIGHT, precision);
    jobs++;
    weights += weight;
    weightedChanges += weight * change;
    squaredWeights += weight * weight;
    squaredWeightsTimesChanges += weight * weight * change;
    squaredWeightedChanges += weight * weight * change * change;
    chanceVariance += weight * weight * variance / precision;
    if (change > 0) {
      worst.put(weight * change, job);
      if (worst.size() > NAMED_JOBS) {
        worst.pollLastEntry();
      }
    }
  }

  long jobs() {
    return jobs;
  }

  double mean() {
    return jobs == 0 ? 0 : weightedChanges / weights;
  }

  /** A few jobs may agree by chance, so it is never less than chance alone would make it. */
  double standardError() {
    if (jobs < 2) {
      return jobs == 0 ? Double.POSITIVE_INFINITY : Math.sqrt(chanceVariance) / weights;
    }
    double mean = mean();
    double disagreement =
        squaredWeightedChanges
            - 2 * mean * squaredWeightsTimesChanges
            + mean * mean * squaredWeights;
    return Math.sqrt(Math.max(chanceVariance, disagreement * jobs / (jobs - 1.0))) / weights;
  }

  List<String> worstJobs() {
    return worst.values().stream()
        .map(job -> Printable.quote(job.name()) + " of " + Printable.line(job.user()))
        .collect(toList());
  }
}
