package dev.crossfade.compare;

import static java.util.stream.Collectors.joining;

import dev.crossfade.cluster.conf.ClusterOptions;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.Login;
import dev.crossfade.cluster.text.Json;
import dev.crossfade.cluster.text.ShellWord;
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
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code crossfade compare}. */
@Command(
    name = "compare",
    sortOptions = false,
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = {
      "Runs a job as usual, as the leader, then on another runtime into a scratch folder, as the"
          + " shadow. Compares their records, counters and times.",
      "Only the declared outputs are redirected. ALL OTHER EFFECTS HAPPEN TWICE.",
      "Exits with 0 only if every job matched, or was for the leader only and succeeded."
    })
public final class CompareCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "COMMAND",
      parameterConsumer = JobWords.class,
      description = "The job's command, unchanged. It comes last.")
  private List<String> command = new ArrayList<>();

  @Option(
      names = "--output",
      paramLabel = "PATH",
      description = "A path that the job writes, and that the command names.")
  private List<String> outputs = new ArrayList<>();

  @Option(
      names = "--jobs",
      paramLabel = "FILE",
      description = "A YAML list of jobs, in place of a command.")
  private @Nullable Path jobsFile;

  @Option(
      names = "--leader",
      paramLabel = "RUNTIME",
      description = "Default: the policy's default.")
  private @Nullable String leader;

  @Option(
      names = "--shadow",
      paramLabel = "RUNTIME",
      description = "Default: the other one, if there are two.")
  private @Nullable String shadow;

  @Option(
      names = "--scratch",
      paramLabel = "PATH",
      description =
          "The folder for shadows' outputs. Default: crossfade-shadows in your home on HDFS.")
  private @Nullable String scratch;

  @Mixin private Criteria criteria;

  @Option(names = "--dry-run", description = "Prints each shadow's command, and runs nothing.")
  private boolean dryRun;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    List<JobSpec> jobs = jobs();
    ConfDirectory site = ConfDirectory.at(options.requireFolder());
    Configuration conf = options.connect();
    Login.require();
    List<Plan> plans = new ArrayList<>();
    for (JobSpec job : jobs) {
      try {
        Plan plan = new Plan(job, scratch, conf);
        for (Redirect redirect : plan.redirects) {
          redirect.requireEqualEncryption();
        }
        plans.add(plan);
      } catch (CrossfadeException e) {
        throw e.at("nothing was run, because of " + Printable.quote(job.name));
      }
    }
    PrintWriter out = spec.commandLine().getOut();
    if (dryRun) {
      Map<String, List<String>> shadows = new LinkedHashMap<>();
      plans.stream()
          .filter(plan -> !plan.job.leaderOnly)
          .forEach(plan -> shadows.put(plan.job.name, plan.shadowCommand));
      out.println(
          json
              ? Json.of(shadows)
              : shadows.values().stream()
                  .map(words -> words.stream().map(ShellWord::of).collect(joining(" ")))
                  .collect(joining("\n")));
      return 0;
    }
    CompareReport report = run(plans, site, conf);
    if (json) {
      out.println(Json.of(report));
    } else {
      report.print(out);
    }
    return report.isGood() ? 0 : 1;
  }

  private List<JobSpec> jobs() throws IOException {
    require(criteria.isValid(), "--max-slowdown and --shadow-timeout must be positive");
    if (jobsFile != null) {
      require(
          command.isEmpty() && outputs.isEmpty(),
          "With --jobs, the commands and outputs go into that file");
      return JobsFile.read(jobsFile);
    }
    require(!command.isEmpty(), "Give the job's command after --, or a file with --jobs");
    require(
        !outputs.isEmpty(),
        "Declare the job's output with --output. Without that, the shadow would overwrite it");
    return Collections.singletonList(new JobSpec("job", command, outputs, false));
  }

  private CompareReport run(List<Plan> plans, ConfDirectory site, Configuration conf)
      throws IOException {
    String leading = leader == null ? defaultRuntime(conf) : known(leader, conf);
    String following = shadow == null ? otherRuntime(leading, conf) : known(shadow, conf);
    require(!leading.equals(following), "The leader and the shadow are both " + leading);
    PrintWriter err = spec.commandLine().getErr();
    err.println("Only the declared outputs are redirected. A job's other effects happen twice.");
    Runner runner = new Runner(conf, site, Files.createTempDirectory("crossfade-compare-"));
    List<JobResult> results = new ArrayList<>();
    for (Plan plan : plans) {
      Consumer<String> progress = step -> err.println(Printable.line(plan.job.name) + ": " + step);
      results.add(new Comparison(conf, runner, criteria, plan, progress).run(leading, following));
    }
    return new CompareReport(results, following);
  }

  /** A client's host need not list the runtimes. The nodes then judge the name. */
  private String known(String runtime, Configuration conf) {
    Settings settings = new Settings(conf);
    require(Runtimes.isName(runtime), Printable.quote(runtime) + " cannot name a runtime");
    return settings.text(Names.RUNTIMES).isPresent()
        ? Runtimes.requireKnown(runtime, Runtimes.namesIn(settings))
        : runtime;
  }

  private String defaultRuntime(Configuration conf) throws IOException {
    return new PolicyStore(new StateDirectory(conf), listedRuntimes(conf))
        .refresh(PublishedPolicy.NONE)
        .policy()
        .orElseGet(() -> Policy.local(new Settings(conf)))
        .defaultRuntime();
  }

  private String otherRuntime(String leading, Configuration conf) {
    Set<String> others = new TreeSet<>(listedRuntimes(conf));
    others.remove(leading);
    require(others.size() == 1, "Choose the shadow's runtime with --shadow, from " + others);
    return others.iterator().next();
  }

  private Set<String> listedRuntimes(Configuration conf) {
    Settings settings = new Settings(conf);
    require(
        settings.text(Names.RUNTIMES).isPresent(),
        "Give --leader and --shadow, as this folder does not set " + Names.RUNTIMES);
    return Runtimes.namesIn(settings);
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }
}
