package dev.crossfade.compare;

import dev.crossfade.cluster.conf.ClientSettings;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.Login;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Jobs that are to run on two runtimes each, first as the leader and then as the shadow. */
public final class JobBatch {
  private final ConfDirectory site;
  private final Configuration conf;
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
   * @param leader the leaders' runtime, or null for the one that each job gets anyway
   * @param shadow the shadows' runtime, or null for the only other one
   */
  public BatchResult run(
      @Nullable String leader,
      @Nullable String shadow,
      Criteria criteria,
      Consumer<String> progress)
      throws IOException {
    RuntimeChoice runtimes = new RuntimeChoice(leader, shadow, conf);
    progress.accept(
        "Only the declared outputs are redirected. A job's other effects happen twice.");
    Runner runner = new Runner(conf, site, Files.createTempDirectory("crossfade-compare-"));
    List<JobResult> results = new ArrayList<>();
    for (ShadowPlan plan : plans) {
      Consumer<String> steps = step -> progress.accept(Printable.line(plan.job.name) + ": " + step);
      results.add(new Comparison(conf, runner, criteria, plan, steps).run(runtimes));
    }
    return new BatchResult(results, runtimes);
  }
}
