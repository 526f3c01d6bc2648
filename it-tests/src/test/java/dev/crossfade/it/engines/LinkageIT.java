package dev.crossfade.it.engines;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static dev.crossfade.it.support.Jars.withTools;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.agent.WovenJar;
import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.it.support.SubmittedJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Code that was built for Hadoop 2.7, on Hadoop 3, with no cluster. */
@NoCluster
class LinkageIT {
  private static final List<Path> OLD = Java.jarsOf(Hadoops.OLD.home());
  private static final String OPEN = "--add-opens=java.base/java.lang=ALL-UNNAMED";
  private static final String OLD_CLASSES = "engines.OldClasses";
  private static final String WITH_OLD_CLASSES =
      """
      caught Permission denied.
      read [4321, 4000, 321, 21, 1] then 8642
      warnings 1
      """;

  @TempDir private static Path directory;
  private static Path program;
  private static Path classes;
  private static List<String> onHadoop2;

  @BeforeAll
  static void runOnHadoop2() throws Exception {
    program = Sources.jar("OldCalls", withTools(Hadoops.OLD), directory);
    classes = Sources.jar("OldClasses", OLD, directory);
    onHadoop2 = calls(withTools(Hadoops.OLD));
    assertThat(onHadoop2)
        .contains("call copyMerge into a folder: true abfalse", "call DistCp: ab")
        .noneMatch(call -> call.endsWith("Error"));
  }

  @Test
  void removedMembersFailOnStockHadoop3AndWorkAsBeforeWithTheAgent() throws Exception {
    assertRestored(Hadoops.NEW, "call cleanup", "call LOG of FileSystem");
  }

  @ParameterizedTest
  @Tag("extended")
  @ValueSource(strings = {"3.4.1", "3.5.0"})
  void andSoOnLaterLines(String version) throws Exception {
    assertRestored(Hadoops.release(version));
  }

  private static void assertRestored(Distribution hadoop, String... stillThere) throws Exception {
    assertThat(calls(withTools(hadoop)))
        .hasSameSizeAs(onHadoop2)
        .filteredOn(
            call -> !call.matches(".*: (NoSuch(Method|Field)|IncompatibleClassChange)Error"))
        .map(call -> call.replaceFirst(":.*", ""))
        .containsExactly(stillThere);
    assertThat(calls(withTools(hadoop), AGENT)).containsExactlyElementsOf(onHadoop2);
  }

  @Test
  @Tag("extended")
  void aContainersWovenClassesNeedNoAgent() throws Exception {
    assertThat(calls(woven(Hadoops.NEW)))
        .filteredOn(call -> !call.startsWith("call DistCp"))
        .hasSize(onHadoop2.size() - 4)
        .isSubsetOf(onHadoop2);
  }

  /** The program names the classes before it has loaded any of Hadoop's. */
  @Test
  void removedClassesAreThereForAnyLoader() throws Exception {
    assertClassesRestored(Hadoops.NEW);
  }

  @ParameterizedTest
  @Tag("extended")
  @ValueSource(strings = {"3.4.1", "3.5.0"})
  void andSoAreThoseThatLaterLinesRemoved(String version) throws Exception {
    assertClassesRestored(Hadoops.release(version));
  }

  private static void assertClassesRestored(Distribution hadoop) throws Exception {
    List<Path> stock = Java.jarsOf(hadoop.home());
    List<Path> withProgram = Stream.concat(stock.stream(), Stream.of(classes)).toList();
    String ownLoader = Java.join(withProgram);

    assertThat(Java.run(withProgram, OLD_CLASSES).err())
        .containsPattern("NoClassDefFoundError.*permission/AccessControlException");
    assertThat(Java.run(withProgram, AGENT, OLD_CLASSES).succeed()).isEqualTo(WITH_OLD_CLASSES);
    assertThat(Java.run(List.of(classes), AGENT, OLD_CLASSES + "$Isolated", ownLoader).succeed())
        .isEqualTo(WITH_OLD_CLASSES);
  }

  @Test
  @Tag("extended")
  void removedClassesAreAsOnHadoop2HoweverTheyArrive() throws Exception {
    List<Path> stock = Java.jarsOf(Hadoops.NEW.home());
    List<Path> woven = woven(Hadoops.NEW);
    String cache = "-Dcrossfade.internal.woven-jar=" + woven.get(0);
    List<Path> bundling = new ArrayList<>(stock);
    bundling.add(MavenRepository.jar("org.apache.hadoop:hadoop-hdfs:2.7.3"));

    assertThat(oldClasses(OLD)).isEqualTo(WITH_OLD_CLASSES);
    assertThat(oldClasses(woven)).isEqualTo(WITH_OLD_CLASSES);
    assertThat(oldClasses(woven, AGENT)).isEqualTo(WITH_OLD_CLASSES);
    assertThat(oldClasses(bundling, AGENT)).isEqualTo(WITH_OLD_CLASSES);
    assertThat(oldClasses(stock, AGENT, cache, "-verbose:class"))
        .contains(WITH_OLD_CLASSES.lines().toList())
        .doesNotContain("bytebuddy");
    assertThat(oldClasses(stock, AGENT, "-Dopen=true")).endsWith("InaccessibleObjectException\n");
  }

  @Test
  @Tag("extended")
  void patchedJarsBringTheClassesThatTheyNeed() throws Exception {
    List<Path> jars = new ArrayList<>(Java.jarsOf(Hadoops.NEW.home()));
    Path copies = Files.createTempDirectory(directory, "copies");
    for (String name : List.of("common/hadoop-common", "hdfs/hadoop-hdfs-client")) {
      Path jar = Hadoops.NEW.home().resolve("share/hadoop/" + name + "-" + Hadoops.NEW + ".jar");
      Path copy = copies.resolve(jar.getFileName());
      Cli.run("patch-jar", "--home=" + Hadoops.NEW.home(), jar.toString(), copy.toString())
          .succeed();
      jars.add(0, copy);
    }

    assertThat(oldClasses(jars)).isEqualTo(WITH_OLD_CLASSES);
  }

  @Test
  @Tag("extended")
  void scanKnowsThatAPatchAddsThem() throws Exception {
    assertThat(Cli.run("scan", "--from=2.7.3", "--to=3.4.1", classes.toString()).out())
        .contains(
            "ReadStatistics is missing (patch removed-classes)",
            "Faults: 5. Covered by a patch: 5.");
  }

  private static String oldClasses(List<Path> hadoop, String... options) throws Exception {
    List<Path> jars = Stream.concat(hadoop.stream(), Stream.of(classes)).toList();
    return Java.run(jars, List.of(options), OLD_CLASSES).succeed();
  }

  /** The woven jar is made from all of a runtime, and Hadoop looks for parts that may be absent. */
  @Test
  @Tag("extended")
  void theWovenClassesSuitAContainerWithoutMapReduce() throws Exception {
    List<Path> jars = new ArrayList<>(woven(Hadoops.NEW));
    jars.removeIf(jar -> jar.toString().matches(".*/share/hadoop/(mapreduce|tools)/.*"));
    Path conf = Files.createTempDirectory(directory, "conf");
    jars.add(Files.writeString(conf.resolve("core-site.xml"), "<configuration/>").getParent());

    assertThat(Java.run(jars, "org.apache.hadoop.fs.FsShell", "-ls", program).succeed())
        .contains(program.toString());
  }

  @Test
  void aJarThatBundlesOldHdfsFindsItsFileSystems() throws Exception {
    assertSurvivesBundledHdfs(Hadoops.NEW);
  }

  @Test
  @Tag("extended")
  void alsoOnTheLastLineWithThatFault() throws Exception {
    assertSurvivesBundledHdfs(Hadoops.release("3.4.1"));
  }

  private static void assertSurvivesBundledHdfs(Distribution hadoop) throws Exception {
    Path own = Files.createTempDirectory(directory, "bundle");
    Path jar = Sources.jar("FirstFileSystem", OLD, own);
    Path lib = Files.createDirectory(own.resolve("lib"));
    Files.copy(MavenRepository.jar("org.apache.hadoop:hadoop-hdfs:2.7.3"), lib.resolve("hdfs.jar"));
    Sources.run("jar", "uf", jar, "-C", own, "lib");
    List<String> command =
        SubmittedJob.options(
            "org.apache.hadoop.util.RunJar", jar, "engines.FirstFileSystem", "file", "hdfs");
    List<Path> jars = Java.jarsOf(hadoop.home());

    assertThat(Java.run(jars, command).err()).containsPattern("IllegalAccessError.*HftpFileSystem");
    assertThat(Java.run(jars, AGENT, command).succeed())
        .endsWith("LocalFileSystem\nDistributedFileSystem\n");
  }

  @Test
  @Tag("extended")
  void commonsLoggingUsesOnlyALog4jThatItFits() throws Exception {
    Distribution hadoop = Hadoops.release("3.5.0");
    List<Path> stock = withTools(hadoop);

    assertThat(firstLog(stock, "2.4.1").err()).containsPattern("NoSuchMethodError.*isClassLoader");
    assertThat(firstLog(stock, "2.4.1", AGENT).succeed()).endsWith("Slf4jLocationAwareLog\n");
    assertThat(firstLog(woven(hadoop), "2.4.1").succeed()).endsWith("Slf4jLocationAwareLog\n");
    assertThat(firstLog(stock, "2.25.4", AGENT).succeed()).endsWith("Log4j2Log\n");
  }

  private static Cli firstLog(List<Path> hadoop, String log4j, String... options) throws Exception {
    List<Path> jars = new ArrayList<>(hadoop);
    jars.add(MavenRepository.jar("org.apache.logging.log4j:log4j-api:" + log4j));
    jars.add(Sources.jar("FirstLog", OLD, Files.createTempDirectory(directory, "log")));
    return Java.run(jars, List.of(options), "engines.FirstLog");
  }

  /** {@code StreamingIT} has the fix for typed bytes, which is the launcher's. */
  @Test
  @Tag("extended")
  void oldStreamingNeedsAFieldAndClassesThatHadoop3Lacks() throws Exception {
    List<String> xml = List.of("-inputreader", "StreamXmlRecordReader,begin=<a>,end=</a>");

    assertThat(stream(xml)).contains("NoSuchFieldError: LOG");
    assertThat(stream(xml, AGENT)).endsWith("<a>1</a>\t\n");
    assertThat(stream(List.of("-io", "typedbytes")))
        .contains("NoClassDefFoundError: org/apache/hadoop/record/");
  }

  /** Runs a local job, and returns its output or else its log. */
  private static String stream(List<String> how, String... options) throws Exception {
    Path work = Files.createTempDirectory(directory, "streaming");
    Path in = Files.writeString(work.resolve("in"), "<all><a>1</a></all>\n");
    Files.writeString(
        work.resolve("log4j.properties"),
        """
        log4j.rootLogger=WARN,out
        log4j.appender.out=org.apache.log4j.ConsoleAppender
        log4j.appender.out.layout=org.apache.log4j.SimpleLayout
        """);
    List<Path> jars = new ArrayList<>(withTools(Hadoops.NEW));
    jars.addAll(List.of(work, MavenRepository.jar("org.apache.hadoop:hadoop-streaming:2.7.3")));
    Cli run =
        Java.run(
            jars,
            List.of(options),
            "org.apache.hadoop.streaming.HadoopStreaming",
            "-Dhadoop.tmp.dir=" + work.resolve("tmp"),
            "-Dmapreduce.jobtracker.staging.root.dir=" + work.resolve("staging"),
            List.of("-input", in, "-output", work.resolve("out"), "-mapper", "cat"),
            how);
    return run.exitCode() == 0 ? Files.readString(work.resolve("out/part-00000")) : run.out();
  }

  /** The manual explains each group in that file. */
  @Test
  @Tag("extended")
  void allElseThatIsGoneFromThePublicApiIsOnRecord() throws Exception {
    Set<String> missing = new TreeSet<>();
    for (String newer : List.of("3.3.6", "3.4.1", "3.5.0")) {
      List<Path> ofContainer = new ArrayList<>(woven(Hadoops.release(newer)));
      // The launcher adds the runtime's own, which Maven Central lacks for these releases.
      ofContainer.add(MavenRepository.jar("org.apache.hadoop:hadoop-streaming:3.3.5"));
      PublicApi patched = new PublicApi(ofContainer);
      for (String older : List.of("2.7.3", "2.10.2")) {
        missing.addAll(new PublicApi(withTools(Hadoops.release(older))).missingIn(patched));
      }
    }
    assertThat(missing)
        .containsExactlyInAnyOrderElementsOf(
            Files.readAllLines(Sources.file("not-restored.txt")).stream()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList());
  }

  private static List<String> calls(List<Path> hadoop, String... options) throws Exception {
    List<Path> jars = Stream.concat(hadoop.stream(), Stream.of(program)).toList();
    Path work = Files.createTempDirectory(directory, "calls");
    return Java.run(jars, OPEN, List.of(options), "engines.OldCalls", work)
        .succeed()
        .lines()
        .filter(line -> line.startsWith("call "))
        .toList();
  }

  /** The class path of a container. */
  private static List<Path> woven(Distribution hadoop) throws IOException {
    Path jar = Files.createTempFile(directory, "woven", ".jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      WovenJar.write(withTools(hadoop), "", out);
    }
    return Stream.concat(Stream.of(jar), withTools(hadoop).stream()).toList();
  }
}
