package dev.crossfade.yarn.pin;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.policy.ApplicationFacts;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.policy.JobXml;
import dev.crossfade.selector.policy.Provenance;
import dev.crossfade.selector.policy.RuntimeSelector;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.yarn.launch.ContainerIsolation;
import dev.crossfade.yarn.launch.Launcher;
import dev.crossfade.yarn.launch.PendingLaunch;
import dev.crossfade.yarn.node.NodeSettings;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptReport;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers the facts about an application that has no pin, and has the selector decide. */
public final class RuntimeDecider {
  private static final Logger LOG = LoggerFactory.getLogger(RuntimeDecider.class);
  private static final String JOB_XML = "job.xml";

  /** What the ResourceManager records of an ApplicationMaster whose process never started. */
  private static final Pattern NEVER_STARTED =
      Pattern.compile(
          "^Error launching appattempt_|^AM Container for \\S+ exited with +exitCode: -1000\\b|"
              + Launcher.MESSAGE_PREFIX
              + "(application_\\w+ cannot run|the NodeManager stopped)");

  /** Decides for an application that already runs, or throws why it must wait for its pin. */
  interface UnpinnedDecider {
    Decision decide(String evidence) throws IOException;
  }

  private final NodeSettings settings;
  private final ClusterClients clients;
  private final JobClientConfigurations jobClients;
  private final RuntimeSelector selector;
  private final CurrentPolicy policy;
  private final CurrentHolds holds;
  private final Predicate<String> isHadoopJars;

  /**
   * A decider for one node.
   *
   * @param isHadoopJars whether a class path entry stands for jars of a Hadoop on this node
   */
  public RuntimeDecider(
      NodeSettings settings,
      ClusterClients clients,
      CurrentPolicy policy,
      Predicate<String> isHadoopJars) {
    this.settings = settings;
    this.clients = clients;
    this.jobClients = new JobClientConfigurations(clients.conf);
    this.selector = new RuntimeSelector(settings.runtimes);
    this.policy = policy;
    this.holds = new CurrentHolds(clients);
    this.isHadoopJars = isHadoopJars;
  }

  /**
   * Applies the policy to the first ApplicationMaster that runs, and treats any other container as
   * one of an unpinned application.
   */
  Decision decide(PendingLaunch launch, UnpinnedDecider unpinned) throws IOException {
    if (!launch.holdsAmRmToken()) {
      return unpinned.decide("no ApplicationMaster passed through Crossfade");
    }
    ApplicationReport report = reportOf(launch);
    if (report.getYarnApplicationState() == YarnApplicationState.RUNNING) {
      // Some frameworks hand all their tokens to their workers.
      return unpinned.decide("its ApplicationMaster was already running");
    }
    if (launch.attempt() > 1 && mayHaveRunBefore(launch)) {
      return unpinned.decide("an earlier attempt may have run");
    }
    return decideAsNew(launch, report);
  }

  public Decision decideAsNew(PendingLaunch launch) throws IOException {
    return decideAsNew(launch, reportOf(launch));
  }

  private Decision decideAsNew(PendingLaunch launch, ApplicationReport report) throws IOException {
    ApplicationFacts application =
        new ApplicationFacts(launch.user()).groupsFromHadoop().describedBy(report);
    try (JobFiles files = new JobFiles(launch, jobClients)) {
      if ("MAPREDUCE".equalsIgnoreCase(report.getApplicationType())
          && launch.resources().containsKey(JOB_XML)) {
        JobXml job = files.read(JOB_XML, JobXml::read);
        job.clientLine().ifPresent(application::clientLine);
        job.request().ifPresent(application::request);
        job.hadoop2Client().ifPresent(application::hadoop2Client);
        job.oldLibraries().ifPresent(application::oldLibraries);
      }
      describeContainer(launch, files, application);
    }
    describeParent(launch, application);
    CurrentPolicy.Reading current = policy.get();
    Decision decision = selector.decide(current.policy(), holds.in(current), application);
    return RuntimeSelector.forOldJob(
        decision.with(decision.basis(), Provenance.of(application, current.revision())),
        application,
        settings.offeredLibraries);
  }

  Decision decideUnpinned(PendingLaunch launch, String evidence) throws IOException {
    ApplicationFacts application = new ApplicationFacts(launch.user());
    try (JobFiles files = new JobFiles(launch, jobClients)) {
      describeContainer(launch, files, application);
    }
    return RuntimeSelector.forOldJob(
        selector.decideUnpinned(application, settings.unpinnedRuntime, evidence),
        application,
        settings.offeredLibraries);
  }

  private void describeContainer(PendingLaunch launch, JobFiles files, ApplicationFacts application)
      throws IOException {
    variable(launch, Names.RUNTIME_VARIABLE).ifPresent(application::request);
    variable(launch, Names.CLIENT_VARIABLE).ifPresent(application::hadoop2Client);
    variable(launch, Names.OLD_LIBRARIES_VARIABLE).ifPresent(application::oldLibraries);
    if (launch.isolation != ContainerIsolation.IMAGE) {
      new OwnHadoopDetector(launch, files, isHadoopJars).find().ifPresent(application::ownHadoop);
    }
  }

  /** The job could ask for any runtime, so it gains nothing by naming a false parent. */
  private void describeParent(PendingLaunch launch, ApplicationFacts application)
      throws IOException {
    Optional<ApplicationId> parent = ParentApplication.of(launch);
    if (!parent.isPresent()) {
      return;
    }
    try {
      new PinStore(clients.stateDirectory())
          .find(parent.get())
          .ifPresent(pin -> application.parent(parent.get().toString(), pin.decision()));
    } catch (CrossfadeException unreadable) {
      LOG.warn("{} cannot follow its parent: {}", launch.application(), unreadable.getMessage());
    }
  }

  private static Optional<String> variable(PendingLaunch launch, String name) {
    return Optional.of(launch.environment.getOrDefault(name, "").trim())
        .filter(value -> !value.isEmpty());
  }

  ApplicationReport reportOf(PendingLaunch launch) throws IOException {
    return clients
        .resourceManager()
        .report(launch.application())
        .orElseThrow(() -> new CrossfadeException("the ResourceManager no longer knows it"));
  }

  /** Only proof that no earlier attempt started lets the policy decide afresh. */
  private boolean mayHaveRunBefore(PendingLaunch launch) throws IOException {
    Optional<List<ApplicationAttemptReport>> attempts =
        clients.resourceManager().attempts(launch.application());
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
