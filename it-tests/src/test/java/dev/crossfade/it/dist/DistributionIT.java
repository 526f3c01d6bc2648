package dev.crossfade.it.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the distribution ships. */
@NoCluster
class DistributionIT {
  private static final int JAVA_8 = 52;

  @Test
  void thePluginJarHoldsOnlyOurOwnPackages() throws IOException {
    try (JarFile jar = new JarFile(Hadoops.PLUGIN_JAR.toFile())) {
      assertThat(jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName))
          .contains(
              "dev/crossfade/yarn/RuntimeService.class",
              "dev/crossfade/selector/policy/Policy.class")
          .allMatch(
              name ->
                  name.startsWith("dev/crossfade/")
                      || name.matches("META-INF/(MANIFEST.MF|LICENSE|NOTICE)"));
    }
  }

  @Test
  void theAgentJarHoldsOnlyOurOwnPackages() throws IOException {
    try (JarFile jar = new JarFile(Hadoops.AGENT_JAR.toFile())) {
      assertThat(jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName))
          .anyMatch(name -> name.endsWith("/ByteBuddy.class"))
          .allMatch(
              name ->
                  name.matches(
                      "dev/crossfade/.*|META-INF/(MANIFEST.MF|LICENSE|NOTICE|licenses/.*)"));
    }
  }

  @Test
  void everyShippedClassRunsOnJava8() throws IOException {
    List<Path> jars;
    try (Stream<Path> files = Files.walk(Hadoops.DISTRIBUTION)) {
      jars = files.filter(file -> file.toString().endsWith(".jar")).toList();
    }
    assertThat(jars)
        .contains(Hadoops.PLUGIN_JAR)
        .noneMatch(jar -> jar.toString().contains("executor-stubs"));
    for (Path file : jars) {
      try (JarFile jar = new JarFile(file.toFile())) {
        for (JarEntry entry : Collections.list(jar.entries())) {
          if (entry.getName().matches("(?!META-INF/).*(?<!module-info)\\.class")) {
            try (InputStream in = jar.getInputStream(entry)) {
              assertThat((int) in.readNBytes(8)[7])
                  .as("%s in %s", entry, file)
                  .isLessThanOrEqualTo(JAVA_8);
            }
          }
        }
      }
    }
  }

  @Test
  void theArchiveRunsAnywhereAndThroughALink(@TempDir Path directory) throws Exception {
    Path target = Files.createDirectory(directory.resolve("with space"));
    Path archive = Hadoops.DISTRIBUTION.resolve("../../crossfade.tar.gz");
    assertThat(
            new ProcessBuilder("tar", "xzf", archive.toString(), "-C", target.toString())
                .start()
                .waitFor())
        .isZero();
    String name = Hadoops.DISTRIBUTION.getFileName().toString();
    Path link =
        Files.createSymbolicLink(
            directory.resolve("crossfade"), target.resolve(name + "/bin/crossfade"));

    Process version =
        new ProcessBuilder(link.toString(), "--version").directory(new File("/")).start();

    assertThat(version.getInputStream()).hasContent(name.replaceFirst("-", " "));
    assertThat(version.waitFor()).isZero();
  }
}
