package dev.crossfade.it.environment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With the patch {@code unpack}, Hadoop 3 gets from a job's archives what Hadoop 2.7 got. */
@NoCluster
class UnpackIT {
  @TempDir static Path directory;
  private static Path archives;
  private static List<String> onHadoop2;

  @BeforeAll
  static void localizeOnHadoop2() throws Exception {
    archives = Files.createDirectory(directory.resolve("archives"));
    byte[] jar = OddArchives.jar();
    byte[] tar = OddArchives.tarWithALoop(directory);
    Files.write(archives.resolve("plain.jar"), jar);
    Files.write(archives.resolve("plain.zip"), jar);
    Files.write(archives.resolve("plain.tgz"), OddArchives.gzip(tar));
    Files.write(archives.resolve("executable.jar"), OddArchives.behindAScript(jar));
    Files.write(archives.resolve("executable.ZIP"), OddArchives.behindAScript(jar));
    Files.write(archives.resolve("compressed.tar"), OddArchives.gzip(tar));
    Files.write(archives.resolve("padded.tar"), OddArchives.join(tar, new byte[1 << 20]));
    Files.write(archives.resolve("damaged.tgz"), jar);
    onHadoop2 = localize(Java.jarsOf(Hadoops.OLD.home()), archives);
  }

  private static List<String> localize(List<Path> hadoop, Path from, String... options)
      throws Exception {
    return Java.run(hadoop, List.of(options), Localize.class.getName(), from, directory)
        .succeed()
        .lines()
        .toList();
  }

  @Test
  void on33() throws Exception {
    assertThat(onHadoop2).filteredOn(line -> line.contains("failed")).hasSize(1);
    assertThat(localize(Java.jarsOf(Hadoops.NEW.home()), archives, Hadoops.AGENT))
        .isEqualTo(onHadoop2);
  }

  @Tag("extended")
  @ParameterizedTest
  @ValueSource(strings = {"3.3.6", "3.4.1", "3.5.0"})
  void stockDiffersAndWovenClassesDoNot(String version) throws Exception {
    List<Path> stock = Java.jarsOf(Hadoops.release(version).home());
    List<Path> woven = Java.woven(stock, "", directory.resolve(version + ".jar"));

    assertThat(localize(stock, archives))
        .filteredOn(line -> !onHadoop2.contains(line))
        .extracting(line -> line.substring(0, line.indexOf(" [")))
        .contains(
            "plain.jar ARCHIVE",
            "executable.jar ARCHIVE",
            "executable.jar PATTERN",
            "compressed.tar ARCHIVE",
            "padded.tar ARCHIVE");
    assertThat(localize(woven, archives)).isEqualTo(onHadoop2);
  }

  @Tag("extended")
  @Test
  void anEntryStillCannotLeaveItsDirectory() throws Exception {
    Path escaping = Files.createDirectory(directory.resolve("escaping"));
    Files.write(escaping.resolve("a.zip"), OddArchives.zip("../../../escaped"));
    Files.write(escaping.resolve("b.jar"), OddArchives.zip("lib/../../../../escaped"));

    assertThat(localize(Java.jarsOf(Hadoops.NEW.home()), escaping, Hadoops.AGENT))
        .contains("a.zip ARCHIVE [failed]", "b.jar ARCHIVE [failed]", "b.jar PATTERN [failed]");
    assertThat(directory.resolve("escaped")).doesNotExist();
  }
}
