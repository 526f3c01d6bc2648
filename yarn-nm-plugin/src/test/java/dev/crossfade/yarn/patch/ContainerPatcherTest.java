package dev.crossfade.yarn.patch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.selector.Homes;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.yarn.launch.RuntimeSwitch;
import dev.crossfade.yarn.launch.RuntimeSwitches;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContainerPatcherTest {
  private static final String WOVEN = "/disk/crossfade-patches/old.jar";
  private static final String AGENT =
      "-javaagent:/disk/crossfade-patches/_agent.jar=off=acl,distcp"
          + " -Dcrossfade.internal.woven-jar="
          + WOVEN;
  private static final String HADOOP = "$HADOOP_COMMON_HOME/share/hadoop/common/*";

  private HadoopRuntime runtime;
  private RuntimeSwitch toRuntime;
  private String remark;

  @TempDir private Path root;

  @BeforeEach
  void installHadoop2() throws IOException {
    install("2.7.3");
  }

  /** Returns the tools' jars that old jobs need, as a class path. */
  private String install(String version) throws IOException {
    Path home = Homes.apache(root.toRealPath().resolve(version), version);
    Path streaming = home.resolve("share/hadoop/tools/lib/hadoop-streaming-" + version + ".jar");
    Path lz4 = streaming.resolveSibling("lz4-java-1.7.1.jar");
    Homes.jar(streaming, version);
    Homes.jar(lz4, version);
    Homes.jar(streaming.resolveSibling("kafka-clients-2.8.2.jar"), version);
    Configuration conf =
        Homes.conf(
            "runtimes",
            "old",
            "runtime.old.home",
            home,
            "runtime.old.java-home",
            Homes.jdk(home.resolveSibling("jdk-for-" + version), "1.8.0"),
            "runtime.old.conf-dir",
            root);
    Runtimes runtimes = Runtimes.from(new Settings(conf), Map.of());
    runtime = runtimes.get("old");
    toRuntime = new RuntimeSwitches(runtimes, Map.of(), Set.of()).to(runtime);
    return streaming + ":" + lz4;
  }

  private Map<String, String> deliver(HadoopVersion own, Map<String, String> job) {
    Map<String, String> environment =
        toRuntime.apply(new HashMap<>(job), List.of("true")).environment();
    ContainerPatchFiles files =
        new ContainerPatchFiles(
            Optional.of(Path.of(WOVEN)),
            Path.of("/disk/crossfade-patches/_agent.jar"),
            "acl,\n distcp",
            "outcomes",
            () -> true);
    remark =
        new ContainerPatcher(toRuntime, files, Optional.empty())
            .addTo(environment, new Decision("old", runtime.version(), own, "a test"), false);
    return environment;
  }

  @Test
  void wovenClassesGoBehindTheJobsOwnAndAheadOfHadoop() {
    Map<String, String> environment =
        deliver(null, Map.of("CLASSPATH", "job.jar:" + HADOOP + ":late.jar"));

    assertThat(environment.get("CLASSPATH"))
        .startsWith("job.jar:" + WOVEN + ":")
        .endsWith(":late.jar");
    assertThat(environment.values()).noneMatch(value -> value.contains("-javaagent"));
    assertThat(remark).isEqualTo("outcomes");
  }

  @Test
  void classesThatHadoop3MovedComeLastAndOnlyWithTheRuntimesOwnJars() throws IOException {
    String tools = install("3.3.6");

    String classPath = deliver(null, Map.of("CLASSPATH", HADOOP + ":job.jar")).get("CLASSPATH");
    assertThat(classPath).endsWith(":job.jar:" + tools);
    assertThat(deliver(null, Map.of("CLASSPATH", classPath)).get("CLASSPATH")).isEqualTo(classPath);
    assertThat(
            deliver(HadoopVersion.of("3.3.2"), Map.of("CLASSPATH", "own/*:" + HADOOP))
                .get("CLASSPATH"))
        .doesNotContain("streaming");
  }

  @Test
  void anotherNodesPatchesAreDropped() {
    Map<String, String> environment =
        deliver(
            null,
            Map.of(
                "CLASSPATH", "/other/crossfade-patches/new.jar:" + HADOOP,
                "JAVA_TOOL_OPTIONS", "-Dmine=1 " + AGENT.replace("/disk", "/other")));

    assertThat(environment.values()).noneMatch(value -> value.contains("/other"));
    assertThat(environment.get("JAVA_TOOL_OPTIONS")).contains("-Dmine=1");
  }

  @Test
  void theAgentIsUsedWhereTheRuntimesJarsMayNotBeLoaded() {
    for (Map<String, String> environment :
        List.of(
            deliver(null, Map.of()),
            deliver(HadoopVersion.of("2.7.1"), Map.of("CLASSPATH", "own/*:" + HADOOP)),
            deliver(null, Map.of("CLASSPATH", HADOOP, "CROSSFADE_PATCHES_OFF", "libjars")))) {
      assertThat(environment.get("JAVA_TOOL_OPTIONS")).startsWith(AGENT);
      assertThat(environment.getOrDefault("CLASSPATH", "")).doesNotContain(WOVEN);
    }
  }

  @Test
  void aJdkThatMayBeTooOldGetsNoAgent() {
    Map<String, String> environment = deliver(null, Map.of("JAVA_HOME", "/opt/jdk7"));

    assertThat(environment.values()).noneMatch(value -> value.contains("-javaagent"));
    assertThat(remark).startsWith("patches off");
  }
}
