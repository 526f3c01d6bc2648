package dev.crossfade.yarn.libraries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.selector.Homes;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.libraries.OldLibraries;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.yarn.local.LocalDirectories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.logging.Log;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.znerd.xmlenc.XMLOutputter;

class LendingRuntimesTest {
  private static final HadoopVersion PINNED = HadoopVersion.of("2.7.3");

  @TempDir Path directory;
  private Path newHome;
  private Path lending;
  private Path lent;
  private Runtimes runtimes;
  private HadoopRuntime runtime;

  @BeforeEach
  void install() throws Exception {
    Path oldHome = Homes.apache(directory.resolve("old"), "2.7.3");
    newHome = Homes.apache(directory.resolve("new"), "3.3.6");
    Files.copy(jarOf(XMLOutputter.class), oldHome.resolve("share/hadoop/common/dropped.jar"));
    Configuration conf =
        Homes.conf("runtimes", "old,new", "runtime.old.home", oldHome, "runtime.new.home", newHome);
    runtimes = Runtimes.from(new Settings(conf), Map.of());
    runtime = runtimes.get("new");
    lending = directory.resolve("disk/crossfade-patches/new@old-libraries");
    lent = lending.resolve("crossfade/old-libraries/dropped.jar");
  }

  private static Path jarOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private LendingRuntimes startNode(Object disks) {
    Configuration conf = new Configuration(false);
    conf.set("yarn.nodemanager.local-dirs", disks.toString());
    return new LendingRuntimes(
        Optional.of(OldLibraries.of(runtimes.get("old"))), new LocalDirectories(conf));
  }

  private LendingRuntimes startNode() {
    return startNode(directory.resolve("disk"));
  }

  @Test
  void theCopiesTakeTheRuntimesPlaceAndTheLentJarsComeLast() {
    String classPath = "$PWD:" + newHome + "/share/hadoop/common/*:job.jar/*:/opt/other/*";
    Map<String, String> environment =
        new HashMap<>(
            Map.of(
                "CLASSPATH",
                classPath,
                "APP_CLASSPATH",
                "job.jar/*",
                "HADOOP_COMMON_HOME",
                newHome.toString(),
                "HADOOP_MAPRED_HOME",
                "$PWD/own"));

    startNode().of(runtime, PINNED).addTo(environment);

    assertThat(environment)
        .containsEntry(
            "CLASSPATH",
            "$PWD:%1$s/runtime%2$s/share/hadoop/common/*:job.jar/*:/opt/other/*:%1$s/old-libraries/*"
                .formatted(lending + "/crossfade", newHome))
        .containsEntry("APP_CLASSPATH", "job.jar/*")
        .containsEntry("HADOOP_COMMON_HOME", lending.toString())
        .containsEntry("HADOOP_MAPRED_HOME", "$PWD/own");
    assertThat(lending.resolve("share/hadoop/common/lib/dropped.jar")).hasSameBinaryContentAs(lent);
    LendingRuntime.removeFrom(environment);
    assertThat(environment).containsEntry("CLASSPATH", classPath);
  }

  @Test
  void aRestartKeepsTheFilesAndDamageIsRepaired() throws IOException {
    startNode().of(runtime, PINNED);
    byte[] intact = Files.readAllBytes(lent);
    Object written = Files.getAttribute(lent, "unix:ctime");
    LendingRuntimes node = startNode();
    node.of(runtime, PINNED);
    assertThat(Files.getAttribute(lent, "unix:ctime")).isEqualTo(written);

    Files.write(lent, new byte[1]);
    node.forgetChanged();
    node.of(runtime, PINNED);
    assertThat(lent).hasBinaryContent(intact);

    Files.write(lent, new byte[intact.length]);
    startNode().of(runtime, PINNED);
    assertThat(lent).hasBinaryContent(intact);
    assertThat(newHome.resolve("share/hadoop/common/hadoop-common-3.3.6.jar")).isNotEmptyFile();
  }

  @Test
  void aJarThatTheRuntimeGainsIsThereAfterTheNextCheck() throws Exception {
    LendingRuntimes node = startNode();
    node.of(runtime, PINNED);

    Files.copy(jarOf(Log.class), newHome.resolve("share/hadoop/common/added.jar"));
    node.forgetChanged();

    assertThat(node.of(runtime, PINNED).asRuntime().jars())
        .anyMatch(jar -> jar.startsWith(lending) && jar.endsWith("added.jar"));
  }

  @Test
  void aLaunchItselfNoticesThatTheCopyIsGone() throws IOException {
    LendingRuntimes node = startNode();
    node.of(runtime, PINNED);

    Files.move(lending, directory.resolve("elsewhere"));
    node.of(runtime, PINNED);

    assertThat(lent).exists();
  }

  @Test
  void aFileThatIsNoJarIsPassedOverAsTheJvmDoes() throws IOException {
    Files.createFile(directory.resolve("old/share/hadoop/common/empty.jar"));
    Files.writeString(newHome.resolve("share/hadoop/common/page.jar"), "<html>");

    startNode().of(runtime, PINNED);

    assertThat(lent.getParent().toFile().list()).containsExactly("dropped.jar");
  }

  @Test
  void aBrokenDiskIsPassedOverAndNoDiskIsAnError() throws IOException {
    Path broken = Files.createFile(directory.resolve("broken"));

    startNode(broken + "," + directory.resolve("disk")).of(runtime, PINNED);

    assertThat(lent).exists();
    assertThatThrownBy(() -> startNode(broken).of(runtime, PINNED))
        .hasMessageContainingAll("can store the old libraries", broken.toString());
  }

  @Test
  void theLibrariesOfAnotherReleaseAreNoSubstitute() {
    assertThatThrownBy(() -> startNode().of(runtime, HadoopVersion.of("2.10.2")))
        .hasMessageContainingAll("Hadoop 2.10.2", "those of 2.7.3", "crossfade.old-libraries-dir");
  }
}
