package dev.crossfade.cli.rehearse;

import dev.crossfade.jobs.PairedWordCount;
import dev.crossfade.jobs.PlainWordCount;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Distribution;
import dev.crossfade.sandbox.Role;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.runtime.Component;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.StateFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The story of a rehearsal: which job runs while which daemon is upgraded. */
final class Rehearsal {
  private final Sandbox sandbox;
  private final Distribution older;
  private final Distribution newer;
  private final Optional<Plugin> plugin;
  private final Progress progress;
  private final List<Outcome> outcomes = new ArrayList<>();

  Rehearsal(
      Sandbox sandbox,
      Distribution older,
      Distribution newer,
      Optional<Plugin> plugin,
      Progress progress) {
    this.sandbox = sandbox;
    this.older = older;
    this.newer = newer;
    this.plugin = plugin;
    this.progress = progress;
  }

  List<Outcome> run() throws IOException {
    progress.step(
        "Starting Hadoop "
            + older
            + " with two NodeManagers, "
            + (plugin.isPresent() ? "with" : "without")
            + " Crossfade");
    if (!plugin.isPresent()) {
      sandbox.set(YarnConfiguration.YARN_APPLICATION_CLASSPATH, classPathOfAnyLayout());
    }
    sandbox.addMasters(older);
    Daemon first = addNodeManager();
    Daemon second = addNodeManager();
    for (Role role : Role.values()) {
      sandbox
          .all(role)
          .forEach(daemon -> plugin.map(Plugin::agentOption).ifPresent(daemon::javaOptions));
    }
    sandbox.start();

    upgradeUnderJob(first, older);
    run("MapReduce on mixed nodes", PairedWordCount.class, older, older);
    run("MapReduce on mixed nodes", PairedWordCount.class, newer, newer);
    run("YARN application on mixed nodes", PlainWordCount.class, older, older);
    upgradeUnderJob(second, newer);
    upgradeUnderJob(sandbox.first(Role.RESOURCE_MANAGER), older);

    if (plugin.isPresent()) {
      switchDefault();
    }
    run("MapReduce after the switch", PairedWordCount.class, older, newer);
    run("YARN application after the switch", PlainWordCount.class, older, newer);
    return outcomes;
  }

  /** Stock defaults know only Apache's layout, and a missing class is not the failure to show. */
  private static String classPathOfAnyLayout() {
    List<String> entries =
        new ArrayList<>(Arrays.asList(YarnConfiguration.DEFAULT_YARN_APPLICATION_CLASSPATH));
    for (Component component : Component.values()) {
      entries.add("$" + component.homeVariable() + "/*");
      entries.add("$" + component.homeVariable() + "/lib/*");
    }
    return String.join(",", entries);
  }

  private Daemon addNodeManager() throws IOException {
    Daemon nodeManager = sandbox.add(Role.NODE_MANAGER, older);
    plugin.ifPresent(present -> present.installOn(nodeManager));
    return nodeManager;
  }

  private void upgradeUnderJob(Daemon daemon, Distribution client) throws IOException {
    String title = "MapReduce across upgrade of " + daemon.name();
    progress.step(title + ", from a " + client + " client");
    WordCountRun job = WordCountRun.submitHeld(sandbox, PairedWordCount.class, client);
    job.awaitFirstMaps();
    progress.step("  upgrading " + daemon.name() + " to " + newer);
    daemon.upgradeTo(newer);
    record(title, job, client);
  }

  private void run(String title, Class<?> program, Distribution client, Distribution expected)
      throws IOException {
    progress.step(title + ", from a " + client + " client");
    record(title, WordCountRun.submitHeld(sandbox, program, client), expected);
  }

  private void record(String title, WordCountRun job, Distribution expected) throws IOException {
    Outcome outcome = job.finish(title, plugin.map(present -> expected));
    outcomes.add(outcome);
    progress.step("  " + (outcome.passed() ? "output verified" : "FAILED: " + outcome.fault()));
  }

  private void switchDefault() throws IOException {
    progress.step("Switching: crossfade policy set --default " + Plugin.NEW_RUNTIME);
    Set<String> runtimes = new HashSet<>(Arrays.asList(Plugin.OLD_RUNTIME, Plugin.NEW_RUNTIME));
    new PolicyStore(new StateFolder(WordCountRun.confOf(sandbox)), runtimes)
        .publish(new Policy(Plugin.NEW_RUNTIME, Collections.emptyList()), PublishedPolicy.NONE);
  }
}
