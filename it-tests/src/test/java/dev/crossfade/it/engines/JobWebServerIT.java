package dev.crossfade.it.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.hive.Tez;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An ApplicationMaster's web server on Hadoop 3, behind the libraries that Tez 0.9.2 ships. */
@Tag("extended")
class JobWebServerIT {
  @TempDir private Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"3.3.6", "3.4.1", "3.5.0"})
  void aClashCostsOnlyThePages(String version) throws Exception {
    List<Path> hadoop = Java.jarsOf(Hadoops.release(version).home());
    Path program = Sources.jar("WebPages", hadoop, directory);
    List<Path> tez = new ArrayList<>(Tez.JARS);
    tez.add(program);

    assertThat(run(tez, hadoop).err()).contains("NoSuchMethodError", "org.eclipse.jetty");
    assertThat(run(tez, hadoop, Hadoops.AGENT).succeed()).endsWith("no pages\n");

    tez.removeIf(jar -> jar.getFileName().toString().matches("(guava|jetty|jersey|servlet)-.*"));
    assertThat(run(tez, hadoop, Hadoops.AGENT).succeed()).endsWith("a page\n");
  }

  private static Cli run(List<Path> own, List<Path> hadoop, String... options) throws Exception {
    ProcessBuilder master =
        Java.command(
            Stream.concat(own.stream(), hadoop.stream()).toList(),
            List.of(options),
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "engines.WebPages");
    master.environment().put("CONTAINER_ID", "container_1_0001_01_000001");
    return Cli.run(master);
  }
}
