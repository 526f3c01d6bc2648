package dev.crossfade.selector.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Homes;
import dev.crossfade.selector.Settings;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RuntimesTest {
  @TempDir Path directory;

  private static HadoopRuntime runtime(Object home, Object... more) {
    Configuration conf = Homes.conf(more);
    conf.set("crossfade.runtimes", "a");
    conf.set("crossfade.runtime.a.home", home.toString());
    return Runtimes.from(new Settings(conf), Map.of("HADOOP_CONF_DIR", "/etc")).get("a");
  }

  @Test
  void theVersionComesFromTheJarAndNotFromAnyName() {
    Path home = Homes.apache(directory.resolve("hadoop-2.7.3"), "2.7.3");
    Homes.jar(home.resolve("share/hadoop/common/hadoop-common-2.7.3.jar"), "3.3.3.1.0.3");
    Homes.jar(home.resolve("share/hadoop/common/hadoop-common-2.7.3-tests.jar"), "9.9");

    assertThat(runtime(home).version()).hasToString("3.3.3.1.0.3");
  }

  @Test
  void aSplitHomeIsFoundFromItsRootItsHadoopDirectoryOrALink() throws IOException {
    String version = "2.7.3.2.6.5.0-292";
    Path root = directory.resolve("hdp/2.6.5.0-292");
    Path common = Homes.split(root, version);
    Files.createSymbolicLink(
        common.resolve("hadoop-common.jar"), Path.of("hadoop-common-" + version + ".jar"));
    Path current = Files.createSymbolicLink(directory.resolve("hadoop-client"), common);

    for (Path given : List.of(root, common, current)) {
      HadoopHome home = runtime(given).home();
      assertThat(home.version()).hasToString(version);
      assertThat(home.homeVariables())
          .containsEntry("HADOOP_HOME", common.toString())
          .containsEntry("HADOOP_MAPRED_HOME", root + "/hadoop-mapreduce");
      assertThat(home.classPath()).contains(root + "/hadoop-yarn/*", root + "/hadoop-yarn/lib/*");
    }
  }

  @Test
  void aJdkThatCannotLoadTheHadoopIsRefused() throws IOException {
    Path home = Homes.apache(directory.resolve("home"), "3.5.0");
    try (FileSystem jar =
        FileSystems.newFileSystem(home.resolve("share/hadoop/common/hadoop-common-3.5.0.jar"))) {
      Files.write(
          Files.createDirectories(jar.getPath("org/apache/hadoop/io")).resolve("Writable.class"),
          HexFormat.of().parseHex("cafebabe0000003d"));
    }
    Path old = Homes.jdk(directory.resolve("old"), "11.0.2");

    assertThatThrownBy(() -> runtime(home, "runtime.a.java-home", old))
        .hasMessageContainingAll("needs Java 17", "is Java 11", "crossfade.runtime.a.java-home");
    Path current = Homes.jdk(directory.resolve("current"), "17.0.2");
    assertThat(runtime(home, "runtime.a.java-home", current).jdk().release()).isEqualTo(17);
  }

  @Test
  void aJarThatReturnsUnderAnotherNameRepairsItsRuntime() throws IOException {
    Path jars = Homes.apache(directory, "3.3.6").resolve("share/hadoop/hdfs");
    HadoopRuntime runtime = runtime(directory);

    Files.delete(jars.resolve("hadoop-hdfs-3.3.6.jar"));
    assertThat(runtime.fault()).get().asString().contains("hadoop-hdfs-3.3.6.jar is missing");
    Homes.jar(jars.resolve("hadoop-hdfs-3.3.6-1.jar"), "3.3.6-1");
    assertThat(runtime.fault()).isEmpty();
  }

  @Test
  void versionsSortByNumber() {
    assertThat(
            Stream.of("3.3.6", "2.10.2", "2.7.3.2.6.5.0-292", "2.6.0-cdh5.16.2", "2.7.3")
                .map(HadoopVersion::of)
                .sorted()
                .map(Object::toString))
        .containsExactly("2.6.0-cdh5.16.2", "2.7.3", "2.7.3.2.6.5.0-292", "2.10.2", "3.3.6");
  }

  @Test
  void anUnconfiguredHomeTakesTheDaemonsConfiguration() throws IOException {
    Path home = Homes.apache(directory, "3.3.6");
    Path site = Files.createDirectories(home.resolve("etc/hadoop")).resolve("core-site.xml");

    Files.writeString(site, "<configuration><!-- <property/> --></configuration>");
    assertThat(runtime(home).confDir()).contains(Path.of("/etc"));

    Files.writeString(site, "<configuration><property/></configuration>");
    assertThat(runtime(home).confDir()).contains(site.getParent());
  }

  @Test
  void aJavaHomeOfLinksStandsForTheJdkBehindThem() throws IOException {
    Path jdk = Homes.jdk(directory.resolve("jvm/eleven"), "11.0.2");
    Files.createSymbolicLink(
        Files.createDirectories(directory.resolve("usr/bin")).resolve("java"),
        jdk.resolve("bin/java"));

    assertThat(Jdk.at(directory.resolve("usr")).home()).isEqualTo(jdk);
    assertThat(Jdk.at(jdk).release()).isEqualTo(11);
    assertThat(Jdk.at(Homes.jdk(directory.resolve("eight"), "1.8.0_412")).release()).isEqualTo(8);
  }

  @Test
  void aClassPathMayBeTypedInAnyUsualWay() throws IOException {
    Path home = Homes.apache(directory, "3.3.6");
    Path jar = Homes.jar(directory.resolve("extra.jar"), "0.0");

    assertThat(
            runtime(
                    "\u00a0" + home + "//\n",
                    "runtime.a.classpath",
                    "\n " + home + "/share//*,\n " + jar + ":" + home + "/,")
                .customClassPath())
        .containsExactly(home + "/share/*", jar.toString(), home.toString());
  }

  @Test
  void aBrokenHomeIsNamedWithItsProperty() throws IOException {
    Path home = Homes.apache(directory.resolve("home"), "3.3.6");
    HadoopRuntime found = runtime(home);
    assertThat(found.fault()).isEmpty();

    Path stray = Homes.jar(home.resolve("share/hadoop/common/hadoop-common-2.7.3.jar"), "2.7.3");
    assertThatThrownBy(() -> runtime(home))
        .hasMessageStartingWith("crossfade.runtime.a.home: ")
        .hasMessageContaining("mixes the jars of Hadoop [2.7.3, 3.3.6]");

    Files.delete(stray);
    Files.delete(home.resolve("share/hadoop/yarn/hadoop-yarn-api-3.3.6.jar"));
    assertThatThrownBy(() -> runtime(home)).hasMessageContaining("has no hadoop-yarn-api jar");
    assertThat(found.fault().orElseThrow()).contains("hadoop-yarn-api-3.3.6.jar is missing");
  }

  @ParameterizedTest
  @CsvSource({
    "java-home, /etc, not a Java home",
    "conf-dir, etc/hadoop, not an absolute path",
    "native-dir, /no/such, does not exist",
    "conf-dir, /opt/$(id), is not safe in",
    "classpath, /no/such/*, does not exist"
  })
  void aBadPathIsNamedWithItsProperty(String suffix, String value, String message) {
    Path home = Homes.apache(directory, "3.3.6");

    assertThatThrownBy(() -> runtime(home, "runtime.a." + suffix, value))
        .isInstanceOf(CrossfadeException.class)
        .hasMessageStartingWith("crossfade.runtime.a." + suffix + ": ")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {" , ", "a;b", "$(id)", "fail"})
  void badNamesAreRefused(String names) {
    assertThatThrownBy(() -> Runtimes.namesIn(new Settings(Homes.conf("runtimes", names))))
        .hasMessageStartingWith("crossfade.runtimes");
  }
}
