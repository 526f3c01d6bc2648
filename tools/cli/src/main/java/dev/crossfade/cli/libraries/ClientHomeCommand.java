package dev.crossfade.cli.libraries;

import dev.crossfade.checks.jars.LibraryCopies;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cli.print.Table;
import dev.crossfade.cluster.home.HadoopChoice;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.libraries.OldLibraries;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crossfade old-libraries client-home}. */
@Command(
    name = "client-home",
    sortOptions = false,
    description = {
      "Writes a Hadoop 3 home in which programs find Hadoop 2's libraries, for use as HADOOP_HOME.",
      "The jobs that they submit borrow those libraries on the nodes too."
    })
final class ClientHomeCommand extends PrintingCommand {
  @Option(
      names = "--from",
      required = true,
      paramLabel = "VERSION|HOME|DIR",
      description =
          "The Hadoop 2, as a home, a version to download, or a directory that 'keep' has written.")
  private String from = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "VERSION|HOME",
      description = "This host's Hadoop 3. The new home has links into it.")
  private String to = "";

  @Parameters(paramLabel = "OUT", description = "The home to write. It must not exist yet.")
  private Path out = Paths.get("");

  @Override
  public Integer call() throws IOException {
    HadoopChoice newer = HadoopChoice.of("--to", to);
    OldLibraries libraries =
        OldLibraries.areKeptIn(Paths.get(from))
            ? OldLibraries.keptIn(Paths.get(from))
            : OldLibraries.of(HadoopChoice.of("--from", from).home(err()::println));
    HadoopHome hadoop = newer.home(err()::println);
    new Table(Arrays.asList("JAR OF HADOOP " + libraries.version(), "OUTCOME"))
        .print(
            LibraryCopies.writeClientHome(libraries, hadoop, out).entrySet(),
            jar -> Arrays.asList(Printable.line(jar.getKey()), jar.getValue()),
            out());
    out()
        .printf(
            "%nTo use Hadoop %s with these libraries, set HADOOP_HOME to %s%n",
            hadoop.version(), Printable.line(out.toAbsolutePath().toString()));
    return 0;
  }
}
