package dev.crossfade.yarn.patch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublicHadoopArchiveTest {
  private static final Path ARCHIVE = Path.of("/disk/filecache/10/tez.tar.gz");

  private static Optional<PublicHadoopArchive> on(String classPath) {
    return PublicHadoopArchive.at("tez", ARCHIVE, classPath.split(":"));
  }

  @Test
  void entriesInTheArchiveKeepTheirOrder() {
    PublicHadoopArchive hadoop =
        on("$PWD/*:tezlib/*:$PWD/tez/lib/*:/etc/conf:./tez//a.jar").orElseThrow();

    assertThat(hadoop.firstEntry).isEqualTo("$PWD/tez/lib/*");
    assertThat(hadoop.entries).containsExactly(ARCHIVE.resolve("lib/*"), ARCHIVE.resolve("a.jar"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"$PWD/*", "tez/*:tez/../../11/*", "tez/*:tez/$LIB/*"})
  void whatOnlyTheShellKnowsOrLeadsElsewhereIsLeftToTheAgent(String classPath) {
    assertThat(on(classPath)).isEmpty();
  }
}
