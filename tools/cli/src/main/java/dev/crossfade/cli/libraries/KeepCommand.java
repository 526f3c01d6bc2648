package dev.crossfade.cli.libraries;

import dev.crossfade.checks.jars.LibraryCopies;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cluster.home.HadoopChoice;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crossfade old-libraries keep}. */
@Command(
    name = "keep",
    description =
        "Copies the third-party jars of a Hadoop 2 home into a directory, so that the home can be"
            + " removed.")
final class KeepCommand extends PrintingCommand {
  @Option(
      names = "--from",
      required = true,
      paramLabel = "VERSION|HOME",
      description = "The Hadoop 2, as a home or a version to download.")
  private String from = "";

  @Parameters(paramLabel = "OUT", description = "The directory to write. It must not exist yet.")
  private Path out = Paths.get("");

  @Override
  public Integer call() throws IOException {
    HadoopHome home = HadoopChoice.of("--from", from).home(err()::println);
    int jars = LibraryCopies.keep(home, out).size();
    out()
        .printf(
            "Kept %d %s of Hadoop %s in %s. Copy it to each node, and name it in %s.%n",
            jars,
            jars == 1 ? "jar" : "jars",
            home.version(),
            Printable.line(out.toString()),
            Names.OLD_LIBRARIES_DIR);
    return 0;
  }
}
