package dev.crossfade.it.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.agent.WovenJar;
import dev.crossfade.cluster.home.Directories;
import dev.crossfade.it.clients.Scan;
import dev.crossfade.it.engines.Sources;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A program that was built for Hadoop 2, in plain JVMs on real releases. */
@NoCluster
class ClientHomeIT {
  /** Names a Hadoop 3 with its scripts, which Maven's artifacts lack. */
  static final String INSTALLED = "crossfade.test.new-home";

  private static final List<Path> OLD = Java.jarsOf(Hadoops.OLD.home());

  @TempDir Path directory;

  /** JUnit would warn of each link that leads out of the directory. */
  @AfterEach
  void removeTheHome() throws IOException {
    Directories.delete(directory.resolve("home"));
  }

  @Test
  void anOldProgramGetsWhatItGotOnHadoop2() throws Exception {
    Path home = directory.resolve("home");
    String table = writeHome(Hadoops.OLD.home(), Hadoops.NEW.home(), home);
    Path program = Sources.jar("Borrower", OLD, directory);

    assertThat(uses(program, Hadoops.NEW.home()))
        .contains(
            "lang=NoClassDefFoundError",
            "guava=IllegalAccessError",
            "codec=AAAA",
            "dropped_defaults=null null",
            "stax=<row><note/>a>b</row>");
    assertThat(uses(program, home))
        .isEqualTo(uses(program, Hadoops.OLD.home()))
        .contains(
            "lang=007",
            "dropped_defaults=${hadoop.tmp.dir}/s3 local",
            "guava=Row{timed=true}",
            "codec=AAAA<CRLF>",
            "stax=<row><note></note>a&gt;b</row>")
        .noneMatch(line -> line.matches(".*(Error|Exception)"));
    assertThat(table)
        .containsPattern("commons-lang-2.6.jar +lent, as Hadoop 3 has dropped it")
        .containsPattern("guava-11.0.2.jar +lent, and Hadoop 3 keeps its own")
        .containsPattern("zookeeper-3.4.6.jar +Hadoop 3's is used")
        .containsPattern("guice-3.0.jar +Hadoop 3's is used");
  }

  @Test
  @EnabledIfSystemProperty(named = INSTALLED, matches = ".+")
  void hadoopsOwnScriptRunsItFromThere() throws Exception {
    Path installed = Path.of(System.getProperty(INSTALLED));
    Path home = directory.resolve("home");
    writeHome(Hadoops.OLD.home(), installed, home);
    Path program = Sources.jar("Borrower", OLD, directory);

    assertThat(usesThroughScript(program, installed)).contains("lang=NoClassDefFoundError");
    assertThat(usesThroughScript(program, home)).isEqualTo(uses(program, Hadoops.OLD.home()));
  }

  private static List<String> usesThroughScript(Path program, Path home) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(home + "/bin/hadoop", "jar", program.toString(), "engines.Borrower");
    command.environment().put("HADOOP_HOME", home.toString());
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return Cli.run(command).succeed().lines().toList();
  }

  @Tag("extended")
  @ParameterizedTest
  @CsvSource({"2.7.3, 3.3.6", "2.7.3, 3.4.1", "2.7.3, 3.5.0", "2.10.2, 3.4.1"})
  void keptLibrariesServeAndHadoopLinksAsBefore(String from, String to) throws Exception {
    Path older = Hadoops.release(from).home();
    Path newer = Hadoops.release(to).home();
    Path kept = directory.resolve("kept");
    Path home = directory.resolve("home");
    Cli.run("old-libraries", "keep", "--from=" + older, kept.toString()).succeed();
    writeHome(kept, newer, home);
    Path program = Sources.jar("Borrower", OLD, directory);

    assertThat(uses(program, home)).isEqualTo(uses(program, older));
    assertThat(filesInJarsOf(kept)).noneMatch(file -> file.startsWith("org/apache/hadoop/"));
    assertThat(patchesFor(home)).isEqualTo(patchesFor(newer));
    List<Path> copies =
        Java.jarsOf(home).stream()
            .filter(jar -> realPathOf(jar).startsWith(home.resolve("crossfade/runtime")))
            .toList();
    List<Path> originals =
        Java.jarsOf(newer).stream()
            .filter(jar -> copies.stream().anyMatch(copy -> copy.endsWith(jar.getFileName())))
            .toList();
    assertThat(copies).hasSizeGreaterThan(20);
    assertThat(unlinked(home, copies)).isSubsetOf(unlinked(newer, originals));
  }

  @Test
  @Tag("extended")
  void scanNamesTheJarsAndTheProviders() throws Exception {
    Path program = Sources.jar("Borrower", OLD, directory);

    Scan scan = Scan.of("--to=3.4.1", program);

    assertThat(scan.exitCode()).isZero();
    assertThat(scan.json().findValuesAsText("borrowedJar"))
        .contains("guava-11.0.2.jar", "avro-1.7.4.jar", "protobuf-java-2.5.0.jar");
    assertThat(scan.json().get("changedProviders").valueStream())
        .allMatch(provider -> provider.get("keptByBorrowing").asBoolean())
        .map(provider -> provider.get("service"))
        .map(JsonNode::asText)
        .containsExactly(
            "javax.xml.parsers.DocumentBuilderFactory", "javax.xml.stream.XMLOutputFactory");
  }

  private static String writeHome(Path from, Path to, Path home) throws Exception {
    return Cli.run("old-libraries", "client-home", "--from=" + from, "--to=" + to, home.toString())
        .succeed();
  }

  private static List<String> uses(Path program, Path home) throws Exception {
    List<Path> jars = Stream.concat(Java.jarsOf(home).stream(), Stream.of(program)).toList();
    return Java.run(jars, "engines.Borrower").succeed().lines().toList();
  }

  private static String patchesFor(Path home) throws IOException {
    return WovenJar.write(
        Java.jarsOf(home), "", new ZipOutputStream(OutputStream.nullOutputStream()));
  }

  private static List<String> unlinked(Path home, List<Path> jars) throws Exception {
    return Java.run(Java.jarsOf(home), UnlinkedClasses.class.getName(), jars)
        .succeed()
        .replace("crossfade.hadoop3.", "")
        .lines()
        .toList();
  }

  private static Path realPathOf(Path jar) {
    try {
      return jar.toRealPath();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private static List<String> filesInJarsOf(Path kept) throws IOException {
    List<String> files = new ArrayList<>();
    try (Stream<Path> jars = Files.list(kept)) {
      for (Path jar : jars.filter(file -> file.toString().endsWith(".jar")).toList()) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
          zip.stream().map(ZipEntry::getName).forEach(files::add);
        }
      }
    }
    assertThat(files).isNotEmpty();
    return files;
  }
}
