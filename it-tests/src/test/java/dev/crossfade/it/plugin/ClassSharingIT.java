package dev.crossfade.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.speed.OneNode;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.SubmittedJob;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** An archive of classes changes how soon a task starts, and nothing else. */
class ClassSharingIT {
  @Nested
  @Tag("extended")
  class OnAnOldNode extends Contract {
    OnAnOldNode() {
      super(Hadoops.OLD);
    }
  }

  @Nested
  class OnANewNode extends Contract {
    OnANewNode() {
      super(Hadoops.NEW);
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  abstract static class Contract {
    private static final String RESOLVE =
        "-Dresolve=log4j.properties,core-site.xml,core-default.xml,org/apache/hadoop/fs/Path.class,"
            + "META-INF/services/org.apache.hadoop.fs.FileSystem";

    private final Distribution hadoop;
    private OneNode cluster;
    private LoadedClasses loaded;
    private Path archive;
    private String withoutArchive;
    private String ownFile;

    Contract(Distribution hadoop) {
      this.hadoop = hadoop;
    }

    @BeforeAll
    void start(@TempDir Path directory) throws Exception {
      cluster = new OneNode(directory, hadoop, Optional.of(Hadoops.PLUGIN));
      ownFile = Files.writeString(directory.resolve("log4j.properties"), "").toString();
      loaded = new LoadedClasses(directory);
      withoutArchive = runOne(false, loaded.jobOptions(), "-files", ownFile);
      // These tasks only have to be counted, so they keep the sandbox's quick JVM.
      cluster.runJobsUntilArchived(hadoop, "-Dmapred.child.env=JVM=quick");
      archive = latestArchive();
    }

    @AfterAll
    void stop() throws IOException {
      cluster.close();
    }

    @Test
    @Order(1)
    void thePluginsListHasTheClassesThatContainersLoad() throws IOException {
      loaded.assertListed();
    }

    @Test
    @Order(1)
    void resourcesResolveAsBefore() throws Exception {
      assertThat(runOne(true, "-files", ownFile))
          .isEqualTo(withoutArchive)
          .containsSubsequence(
              "/JOB/log4j.properties",
              "/conf/core-site.xml",
              "/JOB/core-default.xml",
              ".jar!/core-default.xml");
      assertThat(Files.getPosixFilePermissions(archive))
          .isEqualTo(PosixFilePermissions.fromString("r--r--r--"));
    }

    @Test
    @Order(2)
    @Tag("extended")
    void aJobWhoseClassesMayComeFirstGetsNone() throws Exception {
      runOne(false, "-Dmapreduce.job.user.classpath.first=true");
      runOne(false, "-files", "file://" + ownFile + "#org");
    }

    /**
     * After the commit, tasks too get {@code -libjars} as one directory whose entries are linked.
     */
    @Test
    @Order(2)
    @Tag("extended")
    void aShippedDirectoryCountsByItsEntries() throws Exception {
      assumeThat(hadoop).isEqualTo(Hadoops.NEW);
      Path directory = Path.of(ownFile).getParent();
      String committed = "-Dcrossfade.formats=hadoop3";

      runOne(true, committed, "-libjars", Files.createFile(directory.resolve("library.jar")));
      runOne(false, committed, "-libjars", Files.createFile(directory.resolve("org")));
    }

    @Test
    @Order(3)
    @Tag("extended")
    void aCorruptOneCostsOnlySpeedAndIsMadeAgain() throws Exception {
      runOne(true);
      // A JVM that has the file mapped would see the damage.
      await().until(() -> !cluster.node.get("/ws/v1/node/containers").contains("RUNNING"));
      FileTime time = Files.getLastModifiedTime(archive);
      assertThat(archive.toFile().setWritable(true)).isTrue();
      try (RandomAccessFile file = new RandomAccessFile(archive.toFile(), "rw")) {
        file.seek(file.length() / 4);
        file.write(new byte[(int) file.length() / 2]);
      }
      Files.setLastModifiedTime(archive, time);

      assertThat(cluster.run(hadoop, 1, RESOLVE, "-files", ownFile).get("found"))
          .containsExactly(withoutArchive);
      await().until(() -> cluster.run(hadoop, 1).get("archive").contains("true"));
      try (Stream<Path> logs =
          Files.walk(cluster.node.confDirectory().resolveSibling("userlogs"))) {
        assertThat(logs.filter(log -> log.endsWith("stdout")))
            .isNotEmpty()
            .allSatisfy(log -> assertThat(log).isEmptyFile());
      }
    }

    @Test
    @Order(4)
    @Tag("extended")
    void aChangedJarBringsANewOne() throws Exception {
      for (File file : archive.getParent().getParent().toFile().listFiles(File::isFile)) {
        Files.setLastModifiedTime(file.toPath(), FileTime.fromMillis(0));
      }

      await()
          .until(
              () -> {
                cluster.run(hadoop, 1);
                return !latestArchive().equals(archive);
              });

      runOne(true);
    }

    @Test
    @Order(5)
    @Tag("extended")
    void aLostOneCostsOnlySpeed() throws Exception {
      FileUtil.fullyDelete(latestArchive().getParent().toFile());

      assertThat(cluster.run(hadoop, 1, RESOLVE, "-files", ownFile).get("found"))
          .containsExactly(withoutArchive);
    }

    @Test
    @Order(3)
    @Tag("extended")
    void anEmptiedClassPathJarCostsOnlySpeedAndIsMadeAgain() throws Exception {
      Path front = archive.resolveSibling(".crossfade-classpath");
      assertThat(front.toFile().setWritable(true)).isTrue();
      Files.write(front, new byte[0]);

      assertThat(cluster.run(hadoop, 1, RESOLVE, "-files", ownFile).get("found"))
          .containsExactly(withoutArchive);
      await().until(() -> cluster.run(hadoop, 1).get("archive").contains("true"));
    }

    /** Returns where the task finds its resources. */
    private String runOne(boolean archived, Object... options) throws IOException {
      Map<String, List<String>> facts =
          cluster.run(hadoop, 1, RESOLVE, SubmittedJob.options(options));
      assertThat(facts.get("archive")).containsExactly(String.valueOf(archived));
      return facts.get("found").get(0);
    }

    private Path latestArchive() throws IOException {
      return Pattern.compile("has archived classes in (\\S+),")
          .matcher(cluster.node.log())
          .results()
          .map(line -> Path.of(line.group(1), "classes.jsa"))
          .reduce((earlier, later) -> later)
          .orElseThrow();
    }
  }
}
