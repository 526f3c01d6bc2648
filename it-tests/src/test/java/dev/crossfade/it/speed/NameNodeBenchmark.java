package dev.crossfade.it.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.it.hdfs.Hdfs;
import dev.crossfade.it.image.Checker;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.it.support.Turns;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.SafeModeAction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Times a NameNode with no network between: Hadoop's own benchmark, and the image. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class NameNodeBenchmark {
  private static final int ROUNDS = 7;
  private static final int FILES = 100_000;
  private static final int IMAGE_FILES = 1_000_000;
  private static final List<String> TIMED =
      List.of("create", "mkdirs", "open", "delete", "fileStatus", "rename");
  private static final Pattern RESULT =
      Pattern.compile("--- (\\w+) stats  ---\n.*# operations: (\\d+)\n.*Elapsed Time: (\\d+)");
  private static final Pattern LOADED = Pattern.compile("Finished loading FSImage in (\\d+) msecs");

  @Test
  void operations(@TempDir(factory = InMemory.class) Path directory) throws Exception {
    Map<String, Turns> micros = new LinkedHashMap<>();
    TIMED.forEach(name -> micros.put(name, new Turns("microseconds for " + name)));
    Turns together = new Turns("microseconds for one of each");
    try (StockAndPatchedHdfs clusters = new StockAndPatchedHdfs(directory)) {
      clusters.start();
      Map<String, String> names = new LinkedHashMap<>();
      clusters.byName.keySet().forEach(name -> names.put(name, name));
      together.take(names, 0, ROUNDS, name -> timeEach(clusters, name, micros));
    }
    Figures figures = new Figures("namenode-operations");
    figures.add(together);
    for (Turns turns : micros.values()) {
      figures.add(turns);
    }
  }

  private static double timeEach(
      StockAndPatchedHdfs clusters, String name, Map<String, Turns> micros) throws Exception {
    Hdfs hdfs = clusters.byName.get(name);
    Path copy = hdfs.sandbox().directory().resolve("names");
    FileUtil.fullyDelete(copy.toFile());
    Cli.run(new ProcessBuilder(SubmittedJob.options("cp", "-r", namesOf(hdfs), copy))).succeed();
    String output =
        throughput(
            clusters, hdfs, copy, "-op", "all", "-files", FILES, "-dirs", FILES, "-blockSize", 16);
    List<MatchResult> results =
        RESULT.matcher(output).results().filter(result -> TIMED.contains(result.group(1))).toList();
    assertThat(results)
        .extracting(result -> result.group(2))
        .hasSameSizeAs(TIMED)
        .containsOnly("" + FILES);
    double sum = 0;
    for (MatchResult result : results) {
      double each = 1000.0 * Long.parseLong(result.group(3)) / FILES;
      micros.get(result.group(1)).of(name).add(each);
      sum += each;
    }

    return sum;
  }

  @Test
  void image(@TempDir(factory = InMemory.class) Path directory) throws Exception {
    Turns saving = new Turns("ms to save an image of 1,000,000 files");
    Turns loading = new Turns("ms to load it, at a NameNode's start");
    Turns starting = new Turns("ms for the whole start");
    try (StockAndPatchedHdfs clusters = new StockAndPatchedHdfs(directory)) {
      clusters.start();
      for (Hdfs hdfs : clusters.byName.values()) {
        fill(clusters, hdfs);
      }
      for (int round = 0; round < ROUNDS; round++) {
        starting.take(clusters.byName, 0, 1, NameNodeBenchmark::timeStart);
        loading.take(clusters.byName, 0, 1, NameNodeBenchmark::loggedLoadTime);
        saving.take(clusters.byName, 1, 2, NameNodeBenchmark::timeSaving);
      }
      Hdfs patched = clusters.byName.get("patched");
      assertThat(patched.layoutsOf(patched.nameNode())).containsExactly("-63");
      assertThat(patched.files().getContentSummary(Hadoops.path("/")).getFileCount())
          .isEqualTo(IMAGE_FILES);
    }
    Figures figures = new Figures("namenode-image");
    figures.add(saving);
    figures.add(loading);
    figures.add(starting);
  }

  @Test
  void checkImage(@TempDir(factory = InMemory.class) Path directory) throws Exception {
    try (StockAndPatchedHdfs clusters = new StockAndPatchedHdfs(directory)) {
      clusters.start();
      Hdfs hdfs = clusters.byName.get("patched");
      Checker checker = new Checker(directory, "--storage=" + namesOf(hdfs));
      Figures figures = new Figures("check-image");
      fill(clusters, hdfs);
      hdfs.nameNode().start();
      hdfs.checkpoint();
      hdfs.nameNode().kill();
      figures.add(timeChecks("an image of 1,000,000 files", checker));
    }
  }

  private static Turns timeChecks(String what, Checker checker) throws Exception {
    Map<String, Turns.Work> ways = new LinkedHashMap<>();
    ways.put("2.7.3 to 3.3.6", () -> checker.pass(Hadoops.OLD, Hadoops.NEW));
    ways.put("3.3.6 to 2.7.3", () -> checker.pass(Hadoops.NEW, Hadoops.OLD));
    return new Turns("ms to check " + what).take(ways, 0, 1, Turns::millisOf);
  }

  private static void fill(StockAndPatchedHdfs clusters, Hdfs hdfs) throws IOException {
    throughput(
        clusters,
        hdfs,
        namesOf(hdfs),
        "-op",
        "create",
        "-files",
        IMAGE_FILES,
        "-filesPerDir",
        100,
        "-keepResults");
  }

  private static double timeStart(Hdfs hdfs) throws Exception {
    hdfs.nameNode().kill();
    double millis = Turns.millisOf(hdfs.nameNode()::start);
    Wait.until("the NameNode", () -> hdfs.files().setSafeMode(SafeModeAction.SAFEMODE_ENTER));
    return millis;
  }

  private static double loggedLoadTime(Hdfs hdfs) throws IOException {
    return Long.parseLong(
        LOADED.matcher(hdfs.nameNode().log()).results().findFirst().orElseThrow().group(1));
  }

  private static double timeSaving(Hdfs hdfs) throws Exception {
    return Turns.millisOf(() -> hdfs.files().saveNamespace());
  }

  private static Path namesOf(Hdfs hdfs) {
    return hdfs.storageOf(hdfs.nameNode()).getParent();
  }

  /** Runs NNThroughputBenchmark, with a NameNode of its own on that storage. */
  private static String throughput(
      StockAndPatchedHdfs clusters, Hdfs hdfs, Path names, Object... arguments) throws IOException {
    Client client = hdfs.sandbox().client(Hadoops.NEW);
    clusters.javaOptionsOf(hdfs).forEach(client::addJavaOption);
    for (String part : List.of("hdfs", "common")) {
      client.addJar(
          MavenRepository.jar("org.apache.hadoop:hadoop-" + part + ":jar:tests:" + Hadoops.NEW));
    }
    for (String library : List.of("junit:junit:4.13.2", "org.mockito:mockito-core:2.28.2")) {
      client.addJar(MavenRepository.jar(library));
    }
    List<String> words =
        SubmittedJob.options(
            "-fs",
            "file:///",
            "-Ddfs.namenode.http-bind-host=127.0.0.1",
            "-Ddfs.namenode.name.dir=" + names,
            List.of(arguments),
            // Its main thread spins, and so takes the other core.
            "-threads",
            1,
            "-close");
    return client
        .run(
            "org.apache.hadoop.hdfs.server.namenode.NNThroughputBenchmark",
            words.toArray(String[]::new))
        .succeed();
  }
}
