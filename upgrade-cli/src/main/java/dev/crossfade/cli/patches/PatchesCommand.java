package dev.crossfade.cli.patches;

import static java.util.stream.Collectors.joining;

import dev.crossfade.agent.Host;
import dev.crossfade.agent.Outcome;
import dev.crossfade.agent.Patches;
import dev.crossfade.agent.Survey;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code crossfade patches}. */
@Command(
    name = "patches",
    sortOptions = false,
    description = {
      "Weaves every patch into a Hadoop home, in memory, and shows the outcome of each.",
      "Exits with 0 only if none failed."
    })
public final class PatchesCommand implements Callable<Integer> {
  private static final String ROW = "%-17s%-12s%s%n";

  @Spec private CommandSpec spec;

  @Option(names = "--home", required = true, paramLabel = "DIR", description = "A Hadoop home.")
  private Path home = Paths.get("");

  @Option(names = "--off", paramLabel = "ID,ID", description = "Patches to leave out.")
  private String off = "";

  @Override
  public Integer call() throws IOException {
    Set<String> turnedOff = Patches.idsIn(off);
    HadoopHome hadoop = HadoopHome.at(home);
    Survey survey = Survey.of(hadoop.jarsOn(hadoop.classPath()), turnedOff);
    PrintWriter out = spec.commandLine().getOut();
    out.printf("Hadoop %s%n" + ROW, hadoop.version(), "PATCH", "OUTCOME", "NEEDED IN");
    for (Map.Entry<String, Outcome> patch : survey.outcomes().entrySet()) {
      String id = patch.getKey();
      out.println(
          String.format(
                  ROW, id, patch.getValue(), survey.failures().getOrDefault(id, hosts(survey, id)))
              .trim());
    }
    return survey.failures().isEmpty() ? 0 : 1;
  }

  private static String hosts(Survey survey, String id) {
    Set<Host> hosts = survey.hostsOf(id);
    return hosts.equals(EnumSet.allOf(Host.class))
        ? "every JVM"
        : hosts.stream().map(Host::toString).collect(joining(", "));
  }
}
