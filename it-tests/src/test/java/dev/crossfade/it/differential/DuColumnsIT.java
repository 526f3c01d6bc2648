package dev.crossfade.it.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.selector.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shell under the agent. {@code ShellOutputIT} has all commands, with the woven jar. */
@NoCluster
class DuColumnsIT {
  @ParameterizedTest
  @CsvSource({"hadoop2, 5", "'', 5  5"})
  void onlyAnOldJobGetsTwoColumns(String client, String sizes, @TempDir Path directory)
      throws Exception {
    Path file = Files.writeString(directory.resolve("file"), "word\n");
    Files.writeString(directory.resolve("core-site.xml"), "<configuration/>");
    List<Path> jars = new ArrayList<>(Java.jarsOf(Hadoops.NEW.home()));
    jars.add(directory);
    ProcessBuilder du =
        Java.command(jars, Hadoops.AGENT, "org.apache.hadoop.fs.FsShell", "-du", file);
    du.environment().put(Names.CLIENT_VARIABLE, client);

    assertThat(Cli.run(du).succeed()).isEqualTo(sizes + "  " + file + "\n");
  }
}
