package dev.crossfade.checks.doctor;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.crossfade.checks.doctor.trial.Confinement;
import dev.crossfade.checks.doctor.trial.Trial;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Whether each daemon starts on the new Hadoop. One that does not is tried on the old Hadoop too:
 * what fails there as well is due to the trial or to this host, and not to the upgrade.
 */
final class TrialRules {
  /** A trial shares its host with live daemons, and each takes up to 1 GB of memory. */
  private static final int AT_ONCE = Math.min(4, Runtime.getRuntime().availableProcessors());

  private final Site site;
  private final Findings findings;
  private final Map<String, Set<Role>> notCheckedBecause = new TreeMap<>();

  TrialRules(Site site, Findings findings) {
    this.site = site;
    this.findings = findings;
  }

  /** Returns the daemons that started. */
  List<Role> check(Collection<Role> roles) {
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    Map<Role, CompletableFuture<Boolean>> trials = new TreeMap<>();
    roles.forEach(
        role -> trials.put(role, CompletableFuture.supplyAsync(() -> check(role), threads)));
    threads.shutdown();
    List<Role> started = new ArrayList<>();
    trials.forEach(
        (role, trial) -> {
          if (trial.join()) {
            started.add(role);
          }
        });
    notCheckedBecause.forEach(
        (reason, unchecked) ->
            findings.skip(
                String.format(
                    "The start on %s of the %s, as %s.", site.newer, titles(unchecked), reason)));
    noteLimits(started);
    return started;
  }

  static String titles(Collection<Role> roles) {
    return roles.stream()
        .map(Role::title)
        .collect(joining(", "))
        .replaceFirst(", (?!.*,)", " and ");
  }

  private boolean check(Role role) {
    if (!StartCommandRules.readsSiteFiles(site.newer, role)
        || !StartCommandRules.runsOwnJars(site.newer, role)) {
      skip(role, "its scripts give it another configuration directory or other jars");
      return false;
    }
    try {
      Trial trial = trialOn(site.newer, role);
      Optional<String> failure = trial.failure();
      if (failure.isPresent()) {
        checkFailure(role, trial, failure.get());
        return false;
      }
      if (trial.metricsFailure().isPresent()) {
        checkMetrics(role, trial.metricsFailure().get());
      }
      checkCommit(role, trial.commitWarnings());
      return true;
    } catch (IOException e) {
      skip(role, String.valueOf(e.getMessage()));
      return false;
    }
  }

  private static Trial trialOn(Setup setup, Role role) throws IOException {
    return new Trial(role, setup.commands.of(role), setup.conf, setup.overrides);
  }

  private void checkFailure(Role role, Trial trial, String failure) throws IOException {
    if (Confinement.mayCause(failure)) {
      skip(role, "it needs something that a trial withholds: " + failure);
      return;
    }
    Trial before = trialOn(site.older, role);
    if (before.cameFurtherThan(trial)) {
      findings.add(
          Finding.of(
              FindingType.DAEMON_START,
              String.format("The %s does not start on %s: %s", role.title(), site.newer, failure),
              String.format(
                  "Correct that in %s, or in the jars of %s.",
                  site.newer.directory, site.newer.home.root())));
    } else {
      String other =
          before
              .failure()
              .filter(own -> !own.equals(failure))
              .map(own -> " (" + own + ")")
              .orElse("");
      skip(role, "the trial fails on " + site.older + other + " too: " + failure);
    }
  }

  private void checkMetrics(Role role, String failure) throws IOException {
    if (Confinement.mayCause(failure) || trialOn(site.older, role).metricsFailure().isPresent()) {
      findings.skip("A sink of the daemons' metrics, which fails in a trial: " + failure);
    } else {
      findings.add(
          Finding.of(
              FindingType.METRICS_SINK,
              "A daemon on " + site.newer + " will not send all its metrics. " + failure,
              "Correct hadoop-metrics2.properties, or install a Hadoop 3 build of the sink."),
          role.title());
    }
  }

  /** Until the commit, the patches make up for Hadoop 3's stricter schedulers, and say where. */
  private void checkCommit(Role role, List<String> warnings) throws IOException {
    if (warnings.isEmpty()) {
      return;
    }
    String fix =
        "Change the scheduler's file before the commit. If no form suits both versions, change it"
            + " together with "
            + Names.FORMATS
            + ".";
    warnings.forEach(warning -> findings.add(Finding.of(FindingType.QUEUE_CHANGE, warning, fix)));
    Map<String, String> committed = new HashMap<>(site.newer.overrides);
    committed.put(Names.FORMATS, "hadoop3");
    new Trial(role, site.newer.commands.of(role), site.newer.conf, committed)
        .failure()
        .map(
            failure ->
                String.format(
                    "After the commit, the %s will not start on %s: %s",
                    role.title(), site.newer, failure))
        .ifPresent(problem -> findings.add(Finding.of(FindingType.COMMIT_START, problem, fix)));
  }

  private synchronized void skip(Role role, String reason) {
    notCheckedBecause.computeIfAbsent(reason, first -> new TreeSet<>()).add(role);
  }

  /** What this site has, and a daemon that started did without. */
  private void noteLimits(List<Role> started) {
    if (started.isEmpty()) {
      return;
    }
    List<Role> direct =
        started.stream().filter(role -> !site.newer.commands.hasScript(role)).collect(toList());
    if (!direct.isEmpty()) {
      findings.skip(
          String.format(
              "The start scripts of %s, which has none. The trial launched its classes directly.",
              site.newer.home.root()));
    }
    if (site.newer.usesKerberos()) {
      findings.skip("The daemons' Kerberos logins, as a trial reaches no KDC.");
    }
    if (PluginRules.usesLinuxExecutor(site.newer.conf)) {
      findings.skip(
          "The NodeManager's start with container-executor and cgroups, which a trial may not"
              + " use.");
    }
    if (NameService.servedBy(site.newer.conf).size() > 1) {
      findings.skip(
          "The start of the other nameservices' NameNodes. Choose one with"
              + " -Ddfs.nameservice.id=NAME.");
    }
  }
}
