package dev.crossfade.yarn.pin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.selector.Homes;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchiveEntryNamesTest {
  @ParameterizedTest
  @CsvSource({"framework.tar.gz, czf", "framework.TGZ, czf", "framework.tar, cf"})
  void readsWhatTarWrites(String name, String flags, @TempDir Path directory) throws Exception {
    String jar = "hadoop/" + "long/".repeat(25) + "hadoop-common-2.7.3.jar";
    Homes.jar(directory.resolve(jar), "2.7.3");
    assertThat(
            new ProcessBuilder("tar", flags, name, "./hadoop")
                .directory(directory.toFile())
                .start()
                .waitFor())
        .isZero();

    try (InputStream in = Files.newInputStream(directory.resolve(name))) {
      assertThat(ArchiveEntryNames.matching(name, in, entry -> entry.endsWith(".jar")))
          .containsExactly(jar);
    }
  }
}
