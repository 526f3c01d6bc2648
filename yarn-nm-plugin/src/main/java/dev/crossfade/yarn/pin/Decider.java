package dev.crossfade.yarn.pin;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.policy.Application;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.policy.JobXml;
import dev.crossfade.selector.policy.Selector;
import dev.crossfade.yarn.launch.Isolation;
import dev.crossfade.yarn.launch.Launch;
import dev.crossfade.yarn.launch.Launcher;
import dev.crossfade.yarn.node.NodeSettings;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptReport;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;

/** Gathers the facts about an application that has no pin, and has the selector decide. */
public final class Decider {
  private static final String JOB_XML = "job.xml";

  /** What the ResourceManager records of an ApplicationMaster whose process never started. */
  private static final Pattern NEVER_STARTED =
      Pattern.compile(
          "^Error launching appattempt_|^AM Container for \\S+ exited with +exitCode: -1000\\b|"
              + Launcher.REFUSAL
              + "(application_\\w+ cannot run|the NodeManager stopped)");

  /** An adoption, which may not go ahead while the application's pin could still turn up. */
  interface Adoption {
    Decision decide() throws IOException;
  }

  /** Runs an adoption, or throws why it must wait. */
  interface AdoptionGuard {
    Decision around(Adoption adoption) throws IOException;
  }

  private final NodeSettings settings;
  private final ClusterClients masters;
  private final JobClientConfigurations jobClients;
  private final Selector selector;
  private final CurrentPolicy policy;
  private final Predicate<String> isHadoopJars;

  /**
   * A decider for one node.
   *
   * @param isHadoopJars whether a class path entry stands for jars of a Hadoop on this node
   */
  public Decider(
      NodeSettings settings,
      ClusterClients masters,
      CurrentPolicy policy,
      Predicate<String> isHadoopJars) {
    this.settings = settings;
    this.masters = masters;
    this.jobClients = new JobClientConfigurations(masters.conf());
    this.selector = new Selector(settings.runtimes());
    this.policy = policy;
    this.isHadoopJars = isHadoopJars;
  }

  /**
   * Applies the policy to the first ApplicationMaster that runs, and adopts any other container.
   */
  Decision decide(Launch launch, AdoptionGuard guard) throws IOException {
    if (!launch.holdsMasterToken()) {
      return guard.around(() -> adopt(launch, "no ApplicationMaster passed through Crossfade"));
    }
    ApplicationReport report = reportOf(launch);
    if (report.getYarnApplicationState() == YarnApplicationState.RUNNING) {
      // Some frameworks hand all their tokens to their workers.
      return guard.around(() -> adopt(launch, "its ApplicationMaster was already running"));
    }
    if (launch.attempt() > 1 && mayHaveRunBefore(launch)) {
      return guard.around(() -> adopt(launch, "an earlier attempt may have run"));
    }
    return decideAsNew(launch, report);
  }

  public Decision decideAsNew(Launch launch) throws IOException {
    return decideAsNew(launch, reportOf(launch));
  }

  private Decision decideAsNew(Launch launch, ApplicationReport report) throws IOException {
    Application.Builder application =
        Application.ofUser(launch.user()).groupsFromHadoop().describedBy(report);
    try (JobFiles files = new JobFiles(launch, jobClients)) {
      if ("MAPREDUCE".equalsIgnoreCase(report.getApplicationType())
          && launch.resources().containsKey(JOB_XML)) {
        JobXml job = files.read(JOB_XML, JobXml::read);
        job.clientLine().ifPresent(application::clientLine);
        job.request().ifPresent(application::request);
      }
      describeContainer(launch, files, application);
    }
    return selector.decide(policy.get(), application.build());
  }

  Decision adopt(Launch launch, String sign) throws IOException {
    Application.Builder application = Application.ofUser(launch.user());
    try (JobFiles files = new JobFiles(launch, jobClients)) {
      describeContainer(launch, files, application);
    }
    return selector.adopt(application.build(), settings.unpinnedRuntime(), sign);
  }

  private void describeContainer(Launch launch, JobFiles files, Application.Builder application)
      throws IOException {
    String request = launch.environment().getOrDefault(Names.RUNTIME_VARIABLE, "").trim();
    if (!request.isEmpty()) {
      application.request(request);
    }
    if (launch.isolation() != Isolation.IMAGE) {
      new OwnHadoop(launch, files, isHadoopJars).find().ifPresent(application::ownHadoop);
    }
  }

  ApplicationReport reportOf(Launch launch) throws IOException {
    return masters
        .resourceManager()
        .report(launch.application())
        .orElseThrow(() -> new CrossfadeException("the ResourceManager no longer knows it"));
  }

  /** Only proof that no earlier attempt started lets the policy decide afresh. */
  private boolean mayHaveRunBefore(Launch launch) throws IOException {
    Optional<List<ApplicationAttemptReport>> attempts =
        masters.resourceManager().attempts(launch.application());
    if (!attempts.isPresent()) {
      return true;
    }
    long neverStarted =
        attempts.get().stream()
            .filter(attempt -> attempt.getApplicationAttemptId().getAttemptId() < launch.attempt())
            .filter(
                attempt -> NEVER_STARTED.matcher(String.valueOf(attempt.getDiagnostics())).find())
            .count();
    return neverStarted < launch.attempt() - 1;
  }
}
