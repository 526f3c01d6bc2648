package dev.crossfade.it.jobs;

import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jdks;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.runtime.Jdk;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Hadoop's own programs, from stock clients, on one old and one new node that disagree on the
 * default. Hadoop 2 runs on Java 8, and Hadoop 3 on Java 11.
 */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
class MixedClusterIT {
  private static final Pattern APPLICATION =
      Pattern.compile("Submitted application (application_\\w+)");
  private static final Pattern LOADED_FROM = Pattern.compile("/hadoop-(\\d[\\d.]*)/share/");

  private static final Distribution OLD = Hadoops.OLD.withJavaHome(Jdks.JAVA_8);
  private static final Distribution NEW = Hadoops.NEW.withJavaHome(Jdks.JAVA_11);

  private Sandbox sandbox;
  private FileSystem hdfs;

  static Stream<Distribution> clients() {
    return Stream.of(OLD, NEW);
  }

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    sandbox = Sandbox.in(directory);
    // Each JVM lists the jars of its classes, which shows the Hadoop of programs that we did not
    // write.
    sandbox.set("yarn.app.mapreduce.am.admin-command-opts", "-verbose:class");
    sandbox.set("mapreduce.admin.map.child.java.opts", "-verbose:class");
    sandbox.set("mapreduce.admin.reduce.child.java.opts", "-verbose:class");
    sandbox.set("mapreduce.map.maxattempts", "1").set("mapreduce.reduce.maxattempts", "1");
    sandbox.set(
        "crossfade.rules", "use hadoop2 when client=2; use hadoop2 when name=DistributedShell");
    sandbox.addMasters(OLD);
    PluginInstaller plugin = new PluginInstaller(Hadoops.PLUGIN_JAR, OLD, NEW);
    plugin.installOn(sandbox.add(Role.NODE_MANAGER, OLD));
    plugin
        .installOn(sandbox.add(Role.NODE_MANAGER, NEW))
        .set("crossfade.default-runtime", "hadoop3");
    sandbox.add(Role.HISTORY_SERVER, NEW);
    sandbox.start();
    hdfs = FileSystem.get(WordCountRun.confOf(sandbox));
  }

  @AfterAll
  void stop() {
    sandbox.close();
  }

  @ParameterizedTest
  @MethodSource("clients")
  void wordCount(Distribution client) throws IOException {
    String directory = "/words-" + client;
    for (String text : List.of("to be", "or not", "to be")) {
      try (OutputStream out = hdfs.create(path(directory + "/in/" + UUID.randomUUID()))) {
        out.write(text.getBytes(UTF_8));
      }
    }

    String job = example(client, "wordcount", directory + "/in", directory + "/out");

    assertThat(read(directory + "/out/part-r-00000")).isEqualTo("be\t2\nnot\t1\nor\t1\nto\t2\n");
    assertUsedBothNodes(job);
  }

  @ParameterizedTest
  @MethodSource("clients")
  void teraSort(Distribution client) throws IOException {
    String directory = "/tera-" + client;

    example(client, "teragen", "-Dmapreduce.job.maps=2", "20000", directory + "/in");
    String sort =
        example(
            client,
            "terasort",
            "-Dmapreduce.job.reduces=2",
            directory + "/in",
            directory + "/sorted");
    example(client, "teravalidate", directory + "/sorted", directory + "/report");

    assertThat(
            hdfs.getContentSummary(path(directory + "/sorted/part-r-00000")).getLength()
                + hdfs.getContentSummary(path(directory + "/sorted/part-r-00001")).getLength())
        .isEqualTo(20_000 * 100);
    assertThat(read(directory + "/report/part-r-00000")).matches("checksum\t\\p{XDigit}+\n");
    assertUsedBothNodes(sort);
  }

  @Test
  void distributedShell() throws IOException {
    Path jar =
        MavenRepository.jar("org.apache.hadoop:hadoop-yarn-applications-distributedshell:2.7.3");
    Path arrivals = Files.createDirectory(sandbox.directory().resolve("arrivals"));
    // Both must run at once, and a node has room for one.
    Path script =
        Files.writeString(
            sandbox.directory().resolve("shell.sh"),
            """
            touch ARRIVALS/$CONTAINER_ID
            until [ $(ls ARRIVALS | wc -l) = 2 ]; do sleep 0.1; done
            java -verbose:class -cp "$HADOOP_COMMON_HOME/share/hadoop/common/*:$HADOOP_COMMON_HOME/share/hadoop/common/lib/*" \\
              org.apache.hadoop.util.VersionInfo
            """
                .replace("ARRIVALS", arrivals.toString()));

    String output =
        sandbox
            .client(OLD)
            .addJar(jar)
            .run(
                "org.apache.hadoop.yarn.applications.distributedshell.Client",
                "-jar",
                jar.toString(),
                "-shell_script",
                script.toString(),
                "-num_containers",
                "2",
                "-container_memory",
                "1024",
                "-master_memory",
                "256")
            .succeed();

    String application = applicationIn(output);
    assertUsedBothNodes(application);
    List<Path> containers = containersOf(application);
    assertThat(containers).hasSize(3);
    for (Path container : containers) {
      assertThat(container.resolve("crossfade.log")).content().contains("runtime hadoop2");
      if (Files.exists(container.resolve("stdout"))) {
        assertThat(versionsLoadedBy(container)).containsExactly("2.7.3");
        assertRanOnJavaOf(OLD, container);
      }
    }
    assertThat(containers)
        .filteredOn(container -> Files.exists(container.resolve("stdout")))
        .hasSize(2);
  }

  /**
   * Runs a job, and asserts that its ApplicationMaster and each task loaded the client's Hadoop
   * alone.
   */
  private String example(Distribution client, String... arguments) throws IOException {
    Path jar = MavenRepository.jar("org.apache.hadoop:hadoop-mapreduce-examples:" + client);
    String application =
        applicationIn(
            sandbox
                .client(client)
                .addJar(jar)
                .run("org.apache.hadoop.examples.ExampleDriver", arguments)
                .succeed());
    assertThat(containersOf(application)).hasSizeGreaterThan(2);
    for (Path container : containersOf(application)) {
      assertThat(versionsLoadedBy(container))
          .as(container.toString())
          .containsExactly(client.version());
      assertRanOnJavaOf(client, container);
    }
    return application;
  }

  /** Java 9 changed the format in which a JVM lists its classes. */
  private static void assertRanOnJavaOf(Distribution hadoop, Path container) {
    boolean isJava8 = Jdk.at(hadoop.javaHome()).release() == 8;
    assertThat(container.resolve("stdout"))
        .content()
        .contains(isJava8 ? "[Loaded java.lang.Object from" : "java.lang.Object source:");
  }

  private static Set<String> versionsLoadedBy(Path container) throws IOException {
    return LOADED_FROM
        .matcher(Files.readString(container.resolve("stdout")))
        .results()
        .map(jar -> jar.group(1))
        .collect(toSet());
  }

  private void assertUsedBothNodes(String application) throws IOException {
    for (Daemon node : sandbox.all(Role.NODE_MANAGER)) {
      assertThat(node.containerLogs(application)).as(node.toString()).isNotEmpty();
    }
  }

  private List<Path> containersOf(String application) throws IOException {
    List<Path> containers = new ArrayList<>();
    for (Daemon node : sandbox.all(Role.NODE_MANAGER)) {
      containers.addAll(node.containerLogs(application));
    }
    return containers;
  }

  private static String applicationIn(String clientOutput) {
    return APPLICATION.matcher(clientOutput).results().findFirst().orElseThrow().group(1);
  }

  private String read(String file) throws IOException {
    try (InputStream in = hdfs.open(path(file))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
