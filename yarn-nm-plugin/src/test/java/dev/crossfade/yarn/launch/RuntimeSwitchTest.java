package dev.crossfade.yarn.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.selector.Homes;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.Runtimes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuntimeSwitchTest {
  private static final String VENDOR = "2.7.3.2.6.5.0-292";

  @TempDir Path root;
  private Configuration conf;
  private final Map<String, String> daemon = new HashMap<>();

  /** A vendor's Hadoop 2 on Java 8 behind a link, and Apache's Hadoop 3 on Java 17. */
  @BeforeEach
  void install() throws IOException {
    Path vendor = Homes.split(root.resolve("hdp"), VENDOR);
    Files.createSymbolicLink(root.resolve("current"), vendor);
    Files.createDirectories(vendor.resolve("lib/native"));
    Homes.apache(root.resolve("h3"), "3.3.6");
    Files.createDirectories(root.resolve("h3/lib/native"));
    conf =
        Homes.conf(
            "runtimes", "old,new",
            "runtime.old.home", vendor,
            "runtime.old.java-home", Homes.jdk(root.resolve("jdk8"), "1.8.0"),
            "runtime.old.conf-dir", Files.createDirectory(root.resolve("conf2")),
            "runtime.new.home", root.resolve("h3"),
            "runtime.new.java-home", Homes.jdk(root.resolve("jdk17"), "17.0.1"),
            "runtime.new.java-opts", "-Dx=1",
            "runtime.new.conf-dir", Files.createDirectory(root.resolve("conf3")));
    daemon.put("PATH", "/bin");
  }

  /** In the tests' text, {@code @} stands for the directory with the installations. */
  private LaunchScript apply(String runtime, String command, String... variables) {
    Map<String, String> job = new LinkedHashMap<>();
    for (int i = 0; i < variables.length; i += 2) {
      job.put(variables[i], expand(variables[i + 1]));
    }
    Runtimes runtimes = Runtimes.from(new Settings(conf), daemon);
    return new RuntimeSwitches(runtimes, daemon, daemon.keySet())
        .to(runtimes.get(runtime))
        .apply(job, List.of(expand(command)));
  }

  private String expand(String text) {
    return text.replace("@", root.toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "new | first.jar:@/current/*:mid.jar:@/hdp/hadoop-yarn/lib/*:$PWD/* |"
            + " first.jar:@/h3/share/hadoop/common/*:mid.jar:@/h3/share/hadoop/yarn/lib/*:$PWD/*",
        "old | $HADOOP_COMMON_HOME/share/hadoop/common/*:${HADOOP_HOME}/share/hadoop/hdfs/lib/* |"
            + " @/hdp/hadoop/*:@/hdp/hadoop-hdfs/lib/*",
        "new | $HADOOP_MAPRED_HOME/lib/* | @/h3/lib/*:@/h3/share/hadoop/mapreduce/lib/*",
        "new | @/hdp/hadoop-hdfs/./*:@/conf2 | @/h3/share/hadoop/hdfs/*:@/conf3",
        "old | @/h3/share/hadoop/hdfs/hadoop-hdfs-3.3.6.jar |"
            + " @/hdp/hadoop-hdfs/hadoop-hdfs-2.7.3.2.6.5.0-292.jar",
        "new | @/current/lib/guava-11.jar:@/current/lib/avro-1.jar |"
            + " @/h3/share/hadoop/common/lib/*",
        "new | :${A:-x}:@/hdp/tez/*:@/h3-other/*:a:a: | :${A:-x}:@/hdp/tez/*:@/h3-other/*:a:a:",
      })
  void classPathEntriesChangeInPlaceAcrossLayouts(String runtime, String given, String expected) {
    assertThat(apply(runtime, "", "CLASSPATH", given).environment())
        .containsEntry("CLASSPATH", expand(expected));
  }

  @Test
  void aCustomClassPathReplacesAllOfHadoopsEntriesAndStaysInItsRuntime() {
    conf.set("crossfade.runtime.old.classpath", expand("@/hdp/hadoop/*,@/jdk8/release"));

    assertThat(
            apply("old", "", "CLASSPATH", "a:@/h3/share/hadoop/common/*:@/h3/share/hadoop/yarn/*:b")
                .environment())
        .containsEntry("CLASSPATH", expand("a:@/hdp/hadoop/*:@/jdk8/release:b"));
    conf.set(
        "crossfade.runtime.old.classpath",
        expand("@/hdp/hadoop/*,") + Homes.jar(root.resolve("lzo.jar"), "0.0"));
    assertThat(apply("new", "", "CLASSPATH", "a:@/lzo.jar").environment())
        .containsEntry("CLASSPATH", "a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "@/jdk8/bin/java -Djava.library.path=@/current/lib/native/ X | @/jdk17/bin/java"
            + " -Djava.library.path=@/h3/lib/native/ X",
        "sh -c \"@/current/bin/hadoop fs;file://@/current/bin/x\" | sh -c \"@/h3/bin/hadoop"
            + " fs;file://@/h3/bin/x\"",
        "@/jdk8/jre/bin/java | @/jdk17/bin/java",
        "1>@/current/logs/userlogs/out @/conf2/only-here.keytab |",
        "hdfs://nn@/current/bin hdfs://@/current/bin hdfs:@/current/bin /mnt@/current/bin |",
        "$PWD@/current/bin @/current${SUFFIX}/bin @/current-2/bin |",
      })
  void commandsChangeOnlyInPathsThatLeadIntoARuntime(String given, String expected) {
    assertThat(apply("new", given).command())
        .containsExactly(expand(expected == null ? given : expected));
  }

  @Test
  void theAddOpensOptionsOfHadoop34FollowTheRuntimesJdk() {
    String opened = apply("new", "java <ADD_OPENS> X").command().get(0);

    assertThat(opened).contains("--add-opens=java.base/java.lang=ALL-UNNAMED");
    assertThat(apply("old", "java <ADD_OPENS> X").command()).containsExactly("java  X");
    assertThat(apply("old", opened).command()).containsExactly("java  X");
  }

  @Test
  void anotherRuntimesJdkAndConfigurationAreReplaced() {
    Map<String, String> environment =
        apply(
                "new",
                "",
                "JAVA_HOME",
                "@/jdk8",
                "HADOOP_CONF_DIR",
                "@/conf2/",
                "JAVA_TOOL_OPTIONS",
                "-Dx=2",
                "PATH",
                "$PWD/venv/bin:@/jdk8/bin:/bin")
            .environment();

    assertThat(environment)
        .containsEntry("JAVA_HOME", expand("@/jdk17"))
        .containsEntry("HADOOP_CONF_DIR", expand("@/conf3"))
        .containsEntry("JAVA_TOOL_OPTIONS", "-Dx=1 -Dx=2")
        .containsEntry("LD_LIBRARY_PATH", expand("@/h3/lib/native"))
        .containsEntry("PATH", expand("$PWD/venv/bin:@/jdk17/bin:@/h3/bin:/bin"));
  }

  @Test
  void theDaemonsDirectoriesAreNotTheJobsChoiceEvenIfTheyLeadNowhere() {
    daemon.put("JAVA_HOME", "/removed/jdk");

    assertThat(apply("new", "", "JAVA_HOME", "/removed/jdk").environment())
        .containsEntry("JAVA_HOME", expand("@/jdk17"));
    assertThat(apply("new", "", "JAVA_HOME", "/chosen/jdk").environment())
        .containsEntry("JAVA_HOME", "/chosen/jdk");
  }

  @Test
  void whatTheJobShipsStays() {
    Map<String, String> environment =
        apply(
                "new",
                "",
                "JAVA_HOME",
                "./jdk",
                "HADOOP_CONF_DIR",
                "$PWD/conf",
                "HADOOP_COMMON_HOME",
                "$PWD/hadoop",
                "CLASSPATH",
                "$HADOOP_COMMON_HOME/share/hadoop/common/*")
            .environment();

    assertThat(environment)
        .containsEntry("JAVA_HOME", "./jdk")
        .containsEntry("HADOOP_CONF_DIR", "$PWD/conf")
        .containsEntry("HADOOP_COMMON_HOME", "$PWD/hadoop")
        .containsEntry("CLASSPATH", "$HADOOP_COMMON_HOME/share/hadoop/common/*")
        .containsEntry("PATH", expand("@/h3/bin:/bin"))
        .doesNotContainKey("JAVA_TOOL_OPTIONS");
  }

  @Test
  void theDaemonsOwnHadoopDoesNotLeakThoughItIsNoRuntime() {
    Homes.apache(root.resolve("daemon"), "3.4.1");
    daemon.put("HADOOP_COMMON_HOME", expand("@/daemon"));
    daemon.put("HADOOP_OPTS", expand("-Djava.library.path=@/daemon/lib/native -Dcost=$5"));
    daemon.put("CLASSPATH", expand("@/daemon/share/hadoop/yarn/*"));
    daemon.put("UNRELATED", "/bin");

    assertThat(apply("old", "").environment())
        .containsEntry(
            "HADOOP_OPTS", expand("-Djava.library.path=@/hdp/hadoop/lib/native -Dcost=\\$5"))
        .containsEntry("CLASSPATH", expand("@/hdp/hadoop-yarn/*"))
        .doesNotContainKey("UNRELATED");
  }

  @ParameterizedTest
  @CsvSource({"@/h3/share/hadoop/yarn/*, @/hdp/hadoop-yarn/*", "the job's own, the job's own"})
  void anInheritedValueIsCorrectedBeforeTheJobExtendsIt(String atStart, String expected)
      throws IOException {
    daemon.put("CLASSPATH", expand("@/h3/share/hadoop/yarn/*"));
    ProcessBuilder shell = new ProcessBuilder("bash");
    shell.environment().put("CLASSPATH", expand(atStart));
    Process bash = shell.start();

    try (OutputStream script =
        apply("old", "", "CLASSPATH", "$CLASSPATH:job.jar").begin(bash.getOutputStream())) {
      script.write("printenv CLASSPATH".getBytes(UTF_8));
    }

    assertThat(bash.getInputStream()).hasContent(expand(expected));
  }

  @Test
  void ourVariablesAreExportedBeforeTheJobs() {
    LaunchScript script = apply("new", "", "A", "$HADOOP_HOME", "HADOOP_HOME", "/client");

    assertThat(script.environment().keySet()).containsSubsequence("HADOOP_HOME", "JAVA_HOME", "A");
    assertThat(script.exportFirst(Set.of("A"))).containsSubsequence("HADOOP_HOME", "A");
  }
}
