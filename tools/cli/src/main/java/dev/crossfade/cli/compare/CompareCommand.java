package dev.crossfade.cli.compare;

import static dev.crossfade.cluster.message.UsageException.require;
import static java.util.stream.Collectors.joining;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cluster.message.ShellWord;
import dev.crossfade.compare.BatchResult;
import dev.crossfade.compare.Criteria;
import dev.crossfade.compare.JobBatch;
import dev.crossfade.compare.JobSpec;
import dev.crossfade.compare.JobsFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crossfade compare}. */
@Command(
    name = "compare",
    sortOptions = false,
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = {
      "Runs a job on two runtimes, and compares the records, counters and times. The first run, the"
          + " leader, writes the job's usual output. The second, the shadow, writes to a scratch"
          + " directory.",
      "Only the declared outputs are redirected. ALL OTHER EFFECTS HAPPEN TWICE.",
      "It exits with 0 if every job matched, or was marked leader-only and succeeded, and otherwise"
          + " with 1."
    })
public final class CompareCommand extends PrintingCommand {
  @Parameters(
      paramLabel = "COMMAND",
      parameterConsumer = JobCommandConsumer.class,
      description = "The job's usual command. Give it last, after --.")
  private List<String> command = new ArrayList<>();

  @Option(
      names = "--output",
      paramLabel = "PATH",
      description =
          "A path that the job writes. It must appear in the command. Repeat this for each output.")
  private List<String> outputs = new ArrayList<>();

  @Option(
      names = "--jobs",
      paramLabel = "FILE",
      description = "Reads a list of jobs from this YAML file, in place of a command.")
  private @Nullable Path jobsFile;

  @Option(
      names = "--leader",
      paramLabel = "RUNTIME",
      description =
          "The runtime of the first run. By default it is the one that the job gets anyway.")
  private @Nullable String leader;

  @Option(
      names = "--shadow",
      paramLabel = "RUNTIME",
      description =
          "The runtime of the second run. If the cluster has two, the default is the other one.")
  private @Nullable String shadow;

  @Option(
      names = "--scratch",
      paramLabel = "PATH",
      description =
          "The directory for the shadows' outputs. The default is crossfade-shadows in your HDFS"
              + " home directory.")
  private @Nullable String scratch;

  @Option(
      names = "--ignore-counter",
      paramLabel = "REGEX",
      description = "Allows the counters that match, as GROUP:NAME, to differ.")
  private List<Pattern> ignoredCounters = new ArrayList<>();

  @Option(
      names = "--max-slowdown",
      paramLabel = "FACTOR",
      description =
          "Fails a job whose shadow takes more than this many times as long as its leader. By"
              + " default there is no limit.")
  private double maxSlowdown = Double.POSITIVE_INFINITY;

  @Option(
      names = "--shadow-timeout",
      paramLabel = "SECONDS",
      description =
          "Stops a shadow after this time. The default is ten times its leader's time, and at least"
              + " 30 minutes.")
  private @Nullable Integer shadowSeconds;

  @Option(names = "--dry-run", description = "Prints each shadow's command, and runs nothing.")
  private boolean dryRun;

  @Option(names = "--json", description = "Prints the result as JSON.")
  private boolean json;

  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    List<JobSpec> jobs = jobs();
    JobBatch batch = new JobBatch(jobs, scratch, options.settings());
    if (dryRun) {
      Map<String, List<String>> shadows = batch.shadowCommands();
      if (json) {
        Json.print(shadows, out());
      } else {
        out()
            .println(
                shadows.values().stream()
                    .map(words -> words.stream().map(ShellWord::of).collect(joining(" ")))
                    .collect(joining("\n")));
      }
      return 0;
    }
    Criteria criteria = new Criteria(ignoredCounters, maxSlowdown, shadowSeconds);
    BatchResult result = batch.run(leader, shadow, criteria, err()::println);
    if (json) {
      Json.print(result, out());
    } else {
      CompareReport.print(result, out());
    }
    return result.isGood() ? 0 : 1;
  }

  private List<JobSpec> jobs() throws IOException {
    require(
        maxSlowdown > 0 && (shadowSeconds == null || shadowSeconds > 0),
        "--max-slowdown and --shadow-timeout must be positive");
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
}
