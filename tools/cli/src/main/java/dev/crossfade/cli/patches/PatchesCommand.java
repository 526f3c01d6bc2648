package dev.crossfade.cli.patches;

import dev.crossfade.agent.AgentOptions;
import dev.crossfade.agent.PatchPlan;
import dev.crossfade.agent.PatchResults;
import dev.crossfade.agent.Patches;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cli.print.Table;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code crossfade patches}. */
@Command(
    name = "patches",
    sortOptions = false,
    description = {
      "Shows which of the agent's patches apply to a Hadoop home. It tries them in memory, and"
          + " changes no file.",
      "It exits with 1 if a patch fails in a way that would stop a daemon, and otherwise with 0."
    })
public final class PatchesCommand extends PrintingCommand {
  @Option(
      names = "--home",
      required = true,
      paramLabel = "DIR",
      description = "The Hadoop home to check.")
  private Path home = Paths.get("");

  @Option(
      names = "--off",
      paramLabel = "ID,ID",
      description = "Leaves out the patches with these ids.")
  private String off = "";

  @Option(
      names = "--accept",
      paramLabel = "LINE",
      description =
          "Allows the patches that keep Hadoop 2's storage formats to run on this untested release"
              + " line, such as 3.6.")
  private @Nullable String accepted;

  @Override
  public Integer call() throws IOException {
    AgentOptions options =
        AgentOptions.off(Patches.idsIn(off))
            .and(accepted == null ? AgentOptions.NONE : AgentOptions.accepting(accepted));
    HadoopHome hadoop = HadoopHome.at(home);
    PatchPlan plan = PatchPlan.of(hadoop.jarsOn(hadoop.classPath()), options);
    PatchResults results = plan.results();
    Map<String, String> reasons = new HashMap<>(results.failures());
    reasons.putAll(results.warnings());
    out().println("Hadoop " + hadoop.version());
    new Table(Arrays.asList("PATCH", "OUTCOME", "NEEDED IN"))
        .minWidths(18, 10)
        .print(
            results.outcomes().entrySet(),
            patch ->
                Arrays.asList(
                    patch.getKey(),
                    patch.getValue().toString(),
                    reasons.getOrDefault(
                        patch.getKey(), ProcessType.describe(plan.processesOf(patch.getKey())))),
            out());
    out().flush();
    for (String id : results.warnings().keySet()) {
      err().printf("Warning: %s does not fit. It is an extra, so Hadoop runs without it.%n", id);
    }
    return results.failures().isEmpty() ? 0 : 1;
  }
}
