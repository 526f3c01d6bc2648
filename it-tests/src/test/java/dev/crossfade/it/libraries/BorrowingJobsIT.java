package dev.crossfade.it.libraries;

import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.HadoopChoice;
import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.engines.Result;
import dev.crossfade.it.engines.Sources;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A job that ships no library, on a node with Hadoop 2.7.3, 3.3.6 and 3.4.1 as runtimes. */
@Tag("extended")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BorrowingJobsIT {
  private static final String OFFERED = "; offered the libraries of Hadoop 2.7.3;";
  private static final String ON_3_4 = "-Dcrossfade.job.runtime=hadoop34";
  private static final String UBER = "-Dmapreduce.job.ubertask.enable=true";
  private static final String NO_LANG = "lang=NoClassDefFoundError";

  private Path directory;
  private Sandbox sandbox;
  private Daemon node;
  private Yarn yarn;
  private FileSystem hdfs;
  private Path program;
  private List<String> onHadoop2;
  private int jobs;

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    directory = temporary;
    List<Path> oldJars = Java.jarsOf(OLD.home());
    program = Sources.jar("Borrower", oldJars, directory);
    onHadoop2 =
        Java.run(Stream.concat(oldJars.stream(), Stream.of(program)).toList(), "engines.Borrower")
            .succeed()
            .lines()
            .toList();
    sandbox =
        Sandboxes.withQuickCloses(directory.resolve("cluster"))
            .set("mapreduce.map.maxattempts", "1")
            .set("yarn.resourcemanager.am.max-attempts", "1");
    Sandboxes.stopNodeManagersQuickly(sandbox);
    sandbox.addMasters(NEW);
    node = Hadoops.PLUGIN.installOn(sandbox.add(Role.NODE_MANAGER, NEW));
    node.set("crossfade.runtimes", "hadoop2,hadoop3,hadoop34")
        .set("crossfade.runtime.hadoop34.home", Hadoops.release("3.4.1").home().toString())
        .set("crossfade.default-runtime", "hadoop3");
    String installed = System.getProperty(ClientHomeIT.INSTALLED);
    if (installed != null) {
      node.set("crossfade.runtime.hadoop3.home", installed);
    }
    sandbox.start();
    yarn = new Yarn(sandbox);
    hdfs = FileSystem.get(yarn.conf());
    try (OutputStream out = hdfs.create(path("/in"))) {
      out.write('\n');
    }
  }

  @AfterAll
  void stop() {
    yarn.close();
    sandbox.close();
  }

  @Test
  @Order(1)
  void aJobOfAHadoop2ClientAndItsChildrenBorrowWithNoSetting() throws Exception {
    for (String runtime : List.of("hadoop3", "hadoop34")) {
      Result job = run(OLD, "-Dcrossfade.job.runtime=" + runtime, "-Dchild.jvm=true");

      assertThat(job.lines())
          .containsAll(onHadoop2)
          .contains("client=hadoop2", "child JVM agrees=true", "child job's client=hadoop2")
          .contains("Hadoop's jar is found=true");
      assertThat(job.logs("crossfade.log"))
          .hasSize(2)
          .allMatch(log -> log.contains(OFFERED) && log.contains("runtime " + runtime + " "))
          .noneMatch(log -> log.contains("by the agent"));
    }
  }

  @Test
  @Order(1)
  @EnabledIfSystemProperty(named = ClientHomeIT.INSTALLED, matches = ".+")
  void hadoopsOwnScriptInATaskHasTheLibrariesAndThePatches() throws Exception {
    assertThat(run(OLD, UBER, "-Dchild.script=true").lines())
        .containsAll(onHadoop2)
        .contains("hadoop script agrees=true", "du=1  /in");
  }

  @Test
  @Order(2)
  void aJobKeepsTheNewerLibraryThatItShips() throws Exception {
    List<Object> guava = List.of("-libjars", MavenRepository.jar("com.google.guava:guava:14.0.1"));
    List<String> expected =
        onHadoop2.stream().map(line -> line.replace("guava-11.0.2", "guava-14.0.1")).toList();

    assertThat(run(OLD, guava, UBER, ON_3_4).lines()).containsAll(expected);
    assertThat(run(OLD, guava, "-Dmapreduce.job.user.classpath.first=true", UBER).lines())
        .containsAll(expected);
    assertThat(run(OLD, guava, "-Dmapreduce.job.classloader=true").lines()).containsAll(expected);
  }

  @Test
  @Order(3)
  void otherJobsBorrowOnlyIfTheyAsk() throws Exception {
    Result unasked = run(NEW, UBER);

    assertThat(unasked.lines()).contains(NO_LANG, "client=null");
    assertThat(unasked.logs("crossfade.log")).noneMatch(log -> log.contains("offered"));
    assertThat(run(NEW, UBER, "-Dcrossfade.job.old-libraries=true").lines())
        .containsAll(onHadoop2)
        .contains("client=null");
  }

  @Test
  @Order(4)
  void aClientHomeAndKeptLibrariesOutliveHadoop2() throws Exception {
    Path kept = directory.resolve("kept");
    Path home = directory.resolve("home");
    Cli.run("old-libraries", "keep", "--from=" + OLD.home(), kept.toString()).succeed();
    Cli.run("old-libraries", "client-home", "--from=" + kept, "--to=" + NEW.home(), "" + home)
        .succeed();
    node.set("crossfade.runtimes", "hadoop3")
        .set("crossfade.old-libraries-dir", kept.toString())
        .restart();

    Distribution client = HadoopChoice.of("--to", home.toString()).fetch(progress -> {});

    assertThat(run(client, UBER).lines()).containsAll(onHadoop2).contains("client=hadoop2");
  }

  @Test
  @Order(5)
  void theOperatorCanTurnThemOff() throws Exception {
    node.set("crossfade.old-libraries-off", "true").restart();

    Result job = run(OLD, UBER, "-Dcrossfade.job.old-libraries=true");

    assertThat(job.lines()).contains(NO_LANG, "client=hadoop2");
    assertThat(job.logs("crossfade.log")).allMatch(log -> log.contains("not offered"));
  }

  private Result run(Distribution client, Object... options) throws IOException {
    String out = "/out-" + ++jobs;
    List<String> arguments = SubmittedJob.options(SubmittedJob.options(options), "/in", out);
    String said =
        sandbox
            .client(client)
            .addJar(program)
            .run("engines.Borrower", arguments.toArray(String[]::new))
            .succeed();
    String id =
        Pattern.compile("application_\\d+_\\d+").matcher(said).results().findFirst().get().group();
    List<Path> containers = node.containerLogs(id);
    assertThat(containers).isNotEmpty().allMatch(Files::isDirectory);
    try (InputStream in = hdfs.open(path(out + "/part-m-00000"))) {
      return new Result(new String(in.readAllBytes(), UTF_8).lines().toList(), containers);
    }
  }
}
