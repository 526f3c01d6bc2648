package dev.crossfade.compare;

import static dev.crossfade.cluster.message.UsageException.require;

import dev.crossfade.cluster.conf.ClientSettings;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.Login;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Jobs that are to run on two runtimes each, first as the leader and then as the shadow. */
public final class JobBatch {
  private final ConfDirectory site;
  private final Configuration conf;
  private final Settings settings;
  private final List<ShadowPlan> plans = new ArrayList<>();

  /**
   * Plans every job, and refuses them all if one is unsafe. It runs nothing.
   *
   * @param scratch the directory for the shadows' outputs, or null for one in the user's home
   */
  public JobBatch(List<JobSpec> jobs, @Nullable String scratch, ClientSettings client)
      throws IOException {
    site = ConfDirectory.at(client.requireDirectory());
    conf = client.connect();
    settings = new Settings(conf);
    Login.require();
    for (JobSpec job : jobs) {
      try {
        ShadowPlan plan = new ShadowPlan(job, scratch, conf);
        for (Redirect redirect : plan.redirects) {
          redirect.requireEqualEncryption();
        }
        plans.add(plan);
      } catch (CrossfadeException e) {
        throw e.at("nothing was run, because of " + Printable.quote(job.name));
      }
    }
  }

  /** The command that each shadow would run, by the name of its job. */
  public Map<String, List<String>> shadowCommands() {
    Map<String, List<String>> commands = new LinkedHashMap<>();
    plans.stream()
        .filter(plan -> !plan.job.leaderOnly)
        .forEach(plan -> commands.put(plan.job.name, plan.shadowCommand));
    return commands;
  }

  /**
   * Runs the jobs one after another. One that fails does not stop the rest.
   *
   * @param leader the leaders' runtime, or null for the default of the policy in force
   * @param shadow the shadows' runtime, or null for the only other one
   */
  public BatchResult run(
      @Nullable String leader,
      @Nullable String shadow,
      Criteria criteria,
      Consumer<String> progress)
      throws IOException {
    String leaderRuntime = leader == null ? defaultRuntime() : known(leader);
    String shadowRuntime = shadow == null ? otherThan(leaderRuntime) : known(shadow);
    require(
        !leaderRuntime.equals(shadowRuntime),
        "The leader and the shadow are both " + leaderRuntime);
    progress.accept(
        "Only the declared outputs are redirected. A job's other effects happen twice.");
    Runner runner = new Runner(conf, site, Files.createTempDirectory("crossfade-compare-"));
    List<JobResult> results = new ArrayList<>();
    for (ShadowPlan plan : plans) {
      Consumer<String> steps = step -> progress.accept(Printable.line(plan.job.name) + ": " + step);
      results.add(
          new Comparison(conf, runner, criteria, plan, steps).run(leaderRuntime, shadowRuntime));
    }
    return new BatchResult(results, shadowRuntime);
  }

  private String defaultRuntime() throws IOException {
    Set<String> runtimes = listedRuntimes();
    return new PolicyStore(new StateDirectory(conf), runtimes)
        .refresh(PublishedPolicy.NONE)
        .policy()
        .orElseGet(() -> Policy.local(settings))
        .defaultRuntime();
  }

  /** A client's host need not list the runtimes. The nodes then check the name. */
  private String known(String runtime) {
    require(Runtimes.isName(runtime), Printable.quote(runtime) + " cannot name a runtime");
    return settings.text(Names.RUNTIMES).isPresent()
        ? Runtimes.requireKnown(runtime, listedRuntimes())
        : runtime;
  }

  private String otherThan(String runtime) {
    Set<String> others = new TreeSet<>(listedRuntimes());
    others.remove(runtime);
    require(others.size() == 1, "Choose the shadow's runtime with --shadow, from " + others);
    return others.iterator().next();
  }

  private Set<String> listedRuntimes() {
    require(
        settings.text(Names.RUNTIMES).isPresent(),
        "Give --leader and --shadow, as the configuration does not set " + Names.RUNTIMES);
    return Runtimes.namesIn(settings);
  }
}
