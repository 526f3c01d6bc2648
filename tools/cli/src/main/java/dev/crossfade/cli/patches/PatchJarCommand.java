package dev.crossfade.cli.patches;

import dev.crossfade.agent.Patches;
import dev.crossfade.checks.jars.PatchedCopy;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crossfade patch-jar}. */
@Command(
    name = "patch-jar",
    sortOptions = false,
    description = {
      "Writes a copy of a jar with the agent's patches applied, for JVMs that cannot load the"
          + " agent.",
      "Given a directory, such as Hive's lib, it copies the directory and patches each jar in it."
    })
public final class PatchJarCommand extends PrintingCommand {
  @Parameters(
      index = "0",
      paramLabel = "IN",
      description = "The jar to patch, or a directory of jars.")
  private Path in = Paths.get("");

  @Parameters(
      index = "1",
      paramLabel = "OUT",
      description = "Where to write the copy. It must not exist yet.")
  private Path out = Paths.get("");

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description =
          "The Hadoop home that the jars will run with. It is needed only for jars that contain"
              + " classes of Hadoop itself.")
  private @Nullable Path home;

  @Option(
      names = "--off",
      paramLabel = "ID,ID",
      description = "Leaves out the patches with these ids.")
  private String off = "";

  @Override
  public Integer call() throws IOException {
    Set<String> turnedOff = Patches.idsIn(off);
    Map<Path, Set<String>> applied =
        new PatchedCopy(in, out).write(home == null ? null : HadoopHome.at(home), turnedOff);
    int jars = applied.size();
    applied.values().removeIf(Set::isEmpty);
    applied.forEach(
        (jar, ids) ->
            out()
                .println(
                    Printable.line(jar.getFileName().toString()) + ": " + String.join(", ", ids)));
    out()
        .printf(
            "Patched %d of %d %s into %s%n",
            applied.size(), jars, jars == 1 ? "jar" : "jars", Printable.line(out.toString()));
    return 0;
  }
}
