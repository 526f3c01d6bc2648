package dev.crossfade.it.hive;

import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.it.programs.ReadSettings;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.it.support.SubmittedJob;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code crossfade patch-jar}. HiveIT runs the whole of a patched Hive. */
@NoCluster
class PatchJarIT {
  private static final Path SHIMS =
      MavenRepository.jar("org.apache.hive.shims:hive-shims-common:1.2.1");

  @TempDir private Path directory;

  @Test
  void theCopyOfAJarRunsWithNoAgent() throws Exception {
    Path fork = MavenRepository.jar("org.spark-project.hive:hive-exec:1.2.1.spark2");
    Path copy = directory.resolve("a copy.jar");

    assertThat(patch(fork, copy).succeed())
        .contains("hive-shims, hive-version\n")
        .endsWith("Patched 1 of 1 jar into " + copy + "\n");
    List<Path> jars = new ArrayList<>(Java.jarsOf(NEW.home()));
    jars.add(copy);
    assertThat(Java.run(jars, PickShims.class.getName()))
        .isEqualTo(new Cli(0, "Hadoop23Shims on 3.3.6\n", ""));
  }

  @Test
  @Tag("extended")
  void aDirectoryIsCopiedWholeAndOnlyItsClassesChange() throws Exception {
    Path lib = Files.createDirectories(directory.resolve("lib/php")).getParent();
    Files.createSymbolicLink(lib.resolve("shims.JAR"), SHIMS);
    Files.createSymbolicLink(lib.resolve("dangling.jar"), directory.resolve("gone"));
    Files.copy(MavenRepository.jar("com.lmax:disruptor:3.3.0"), lib.resolve("other.jar"));
    Files.writeString(lib.resolve("php/notes"), "kept");
    Path once = directory.resolve("once");

    assertThat(patch(lib, once).succeed()).startsWith("shims.JAR: ").contains("1 of 2 jars");
    assertThat(once.resolve("php/notes")).hasContent("kept");
    assertThat(once.resolve("other.jar")).hasSameBinaryContentAs(lib.resolve("other.jar"));
    assertThat(entriesOf(once.resolve("shims.JAR")))
        .hasSameSizeAs(entriesOf(SHIMS))
        .filteredOn(Predicate.not(entriesOf(SHIMS)::contains))
        .singleElement()
        .asString()
        .startsWith("org/apache/hadoop/hive/shims/ShimLoader.class");

    patch(lib, directory.resolve("again")).succeed();
    assertThat(patch(once, directory.resolve("twice")).succeed()).startsWith("Patched 0 of 2");
    for (String same : List.of("again/shims.JAR", "twice/shims.JAR")) {
      assertThat(directory.resolve(same)).hasSameBinaryContentAs(once.resolve("shims.JAR"));
    }
  }

  @Test
  @Tag("extended")
  void aJarOfHadoopNeedsItsOwnHome() throws Exception {
    Path common = OLD.home().resolve("share/hadoop/common/hadoop-common-2.7.3.jar");
    Path copy = directory.resolve("common.jar");

    assertThat(patch(common, copy).fail()).contains("Name that Hadoop with --home");
    assertThat(patch(common, copy, "--home", NEW.home()).fail()).contains("another Hadoop");
    assertThat(patch(common, copy, "--home", OLD.home()).succeed()).contains("time-units");
    List<Path> jars = new ArrayList<>(Java.jarsOf(OLD.home()));
    jars.add(0, copy);
    String setting = "dfs.client.datanode-restart.timeout=2m";
    assertThat(Java.run(jars, ReadSettings.class.getName(), setting).succeed()).isEqualTo("120\n");
  }

  @Test
  @Tag("extended")
  void aRefusalNamesItsCauseAndLeavesNothing() throws Exception {
    Path out = Files.createDirectory(directory.resolve("out"));
    Path copy = out.resolve("copy.jar");
    Path text = Files.writeString(directory.resolve("text.jar"), "<html>");
    Path signed = shimsWith("META-INF/VENDOR.SF", new byte[1]);
    String loader = "org/apache/hadoop/hive/shims/ShimLoader.class";

    assertThat(patch(directory.resolve("none"), copy).fail())
        .contains("is not a jar or a directory");
    assertThat(patch(text, copy).fail()).contains("text.jar is not a jar");
    assertThat(patch(signed, copy).fail()).contains("is signed");
    assertThat(patch(shimsWith(loader, new byte[20 << 20]), copy).fail()).contains("16 MB");
    assertThat(patch(signed, signed).fail()).contains("exists");
    assertThat(patch(SHIMS, out.resolve("a/b.jar")).fail()).contains("is not a directory");
    assertThat(patch(directory, copy).fail()).contains("cannot lie inside");
    assertThat(patch(out, directory.resolve("x")).fail()).contains("holds no jar");
    assertThat(patch(SHIMS, copy, "--off", "hive").fail()).contains("is not a patch");
    assertThat(patch(SHIMS).exitCode()).isEqualTo(2);
    assertThat(out).isEmptyDirectory();
  }

  private static Cli patch(Object... words) throws Exception {
    return Cli.run(SubmittedJob.options("patch-jar", List.of(words)).toArray(String[]::new));
  }

  private Path shimsWith(String entry, byte[] content) throws IOException {
    Path jar = Files.write(Files.createTempFile(directory, "", ".jar"), Files.readAllBytes(SHIMS));
    try (var zip = FileSystems.newFileSystem(jar)) {
      Files.write(zip.getPath(entry), content);
    }
    return jar;
  }

  private static List<String> entriesOf(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(entry -> entry.getName() + " " + entry.getCrc()).toList();
    }
  }
}
