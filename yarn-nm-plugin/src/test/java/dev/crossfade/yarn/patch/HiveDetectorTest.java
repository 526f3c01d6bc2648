package dev.crossfade.yarn.patch;

import static org.apache.hadoop.yarn.api.records.LocalResourceType.FILE;
import static org.apache.hadoop.yarn.api.records.LocalResourceType.PATTERN;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.URL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HiveDetectorTest {
  private static final String HIVE = "org/apache/hadoop/hive/shims/ShimLoader.class";
  private static final int LARGE = 2 << 20;

  @TempDir private Path directory;

  @Test
  void aJarCountsByItsNameOrItsSources() {
    assertThat(mayBeIn("hive-exec-1.2.1.spark2.jar", "x.jar", FILE, 1, null)).isTrue();
    assertThat(mayBeIn("x.jar", "hive-shims-common-2.1.1.jar", FILE, 1, null)).isTrue();
    assertThat(mayBeIn("x.jar", "archive-exec-1.jar", FILE, 1, null)).isFalse();
  }

  @Test
  void aJobsOwnJarCountsByItsContent() throws IOException {
    jar("with/job.jar", HIVE);
    jar("without/job.jar", "Other.class");
    Files.write(directory.resolve("broken.jar"), new byte[LARGE]);

    assertThat(mayBeIn("job.jar", "job.jar", PATTERN, LARGE, "with")).isTrue();
    assertThat(mayBeIn("fat.jar", "fat.jar", FILE, LARGE, "with/job.jar")).isTrue();
    assertThat(mayBeIn("libjars/*", "libjars", FILE, 0, "with")).isTrue();
    assertThat(mayBeIn("job.jar", "job.jar", PATTERN, LARGE, "without")).isFalse();
    assertThat(mayBeIn("broken.jar", "broken.jar", FILE, LARGE, "broken.jar")).isFalse();
  }

  @Test
  void whatCannotBeReadCountsIfItHasRoomForHive() {
    assertThat(mayBeIn("job.jar", "job.jar", PATTERN, LARGE, null)).isTrue();
    assertThat(mayBeIn("job.jar", "job.jar", PATTERN, 50_000, null)).isFalse();
    assertThat(mayBeIn("table.csv", "table.csv", FILE, LARGE, null)).isFalse();
  }

  @Test
  void aHiveOnTheNodeCounts() throws IOException {
    jar("spark/hive-exec-1.2.1.jar", HIVE);

    assertThat(List.of(directory + "/spark/*", "$HIVE_HOME/lib/*", "/opt/hive-exec.jar"))
        .allMatch(HiveDetector::isInstalledAt);
    assertThat(List.of(directory + "/*", "/missing/*", "/etc/hive/conf", "$PWD/archive/*", ""))
        .noneMatch(HiveDetector::isInstalledAt);
  }

  private boolean mayBeIn(
      String link, String source, LocalResourceType type, long size, String copy) {
    LocalResource resource =
        LocalResource.newInstance(
            URL.newInstance("hdfs", "localhost", 1, "/staging/" + source),
            type,
            LocalResourceVisibility.APPLICATION,
            size,
            0);
    return HiveDetector.mayBeIn(link, resource, copy == null ? null : directory.resolve(copy));
  }

  private void jar(String name, String entry) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(directory.resolve(name)))) {
      zip.setLevel(0);
      zip.putNextEntry(new ZipEntry(entry));
      zip.write(new byte[LARGE]);
    }
  }
}
