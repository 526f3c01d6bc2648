package dev.crossfade.compare;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.jspecify.annotations.Nullable;

/** One run of a job's command. */
public final class Run {
  public final String runtime;
  public final int exitCode;
  public final boolean timedOut;
  public final double seconds;
  public final String log;
  final List<Application> applications;

  /** Whether it was left to the policy, and not asked to use its runtime. */
  final boolean followsPolicy;

  /** A run that follows the policy has the oldest runtime of its applications, if any has one. */
  Run(
      String runtime,
      boolean followsPolicy,
      int exitCode,
      boolean timedOut,
      double seconds,
      String log,
      List<Application> applications) {
    this.runtime =
        followsPolicy ? oldestOf(applications).map(Decision::runtime).orElse(runtime) : runtime;
    this.followsPolicy = followsPolicy;
    this.exitCode = exitCode;
    this.timedOut = timedOut;
    this.seconds = seconds;
    this.log = log;
    this.applications = applications;
  }

  private static Optional<Decision> oldestOf(List<Application> applications) {
    return applications.stream()
        .map(application -> application.decision)
        .filter(Objects::nonNull)
        .min(Comparator.comparing(Decision::version));
  }

  /** The Hadoop version of its runtime, unless no application has a pin. */
  Optional<HadoopVersion> version() {
    return oldestOf(applications).map(Decision::version);
  }

  Optional<String> failure() {
    if (timedOut) {
      return Optional.of("was stopped at the time limit");
    }
    if (exitCode != 0) {
      return Optional.of("exits with " + exitCode);
    }
    return applications.stream()
        .filter(application -> !application.succeeded)
        .findFirst()
        .map(application -> "has a failed application, " + application.id);
  }

  /** Why this may not have been a run on its runtime. */
  Optional<String> runtimeProblem() {
    if (applications.isEmpty()) {
      return Optional.of("submitted no YARN application that could be found");
    }
    for (Application application : applications) {
      if (application.runtime == null) {
        return Optional.of(
            "has no pin for " + application.id + ", so the plugin did not choose its runtime");
      }
      if (application.selfContained) {
        return Optional.of(
            "brings its own Hadoop to " + application.id + ", which no runtime changes");
      }
      if (followsPolicy && application.basis() == Basis.FORCE) {
        return Optional.of(
            String.format(
                "ran %s on %s, because %s, which would hold for a shadow too",
                application.id, application.runtime, application.reason));
      }
      if (!followsPolicy && !application.runtime.equals(runtime)) {
        return Optional.of(
            String.format(
                "ran %s on %s, because %s%s",
                application.id,
                application.runtime,
                application.reason,
                application.isMapReduce()
                    ? ""
                    : ". To ask for a runtime, it must pass "
                        + Names.RUNTIME_VARIABLE
                        + " to its ApplicationMaster"));
      }
    }
    return Optional.empty();
  }

  /** A YARN application of the run, and the runtime that its pin names. */
  static final class Application {
    final String id;
    final String user;
    final String name;
    final String type;
    final boolean succeeded;
    final @Nullable String runtime;
    final @Nullable String reason;
    final boolean selfContained;
    private final transient @Nullable Decision decision;

    Application(ApplicationReport report, Optional<Decision> decision) {
      this.id = report.getApplicationId().toString();
      this.user = report.getUser();
      this.name = report.getName();
      this.type = report.getApplicationType();
      this.succeeded = report.getFinalApplicationStatus() == FinalApplicationStatus.SUCCEEDED;
      this.runtime = decision.map(Decision::runtime).orElse(null);
      this.reason = decision.map(Decision::reason).orElse(null);
      this.selfContained = decision.flatMap(Decision::ownHadoop).isPresent();
      this.decision = decision.orElse(null);
    }

    Basis basis() {
      return decision == null ? Basis.UNKNOWN : decision.basis();
    }

    boolean isMapReduce() {
      return type.equals("MAPREDUCE");
    }
  }
}
