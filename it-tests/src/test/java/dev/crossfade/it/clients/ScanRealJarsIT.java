package dev.crossfade.it.clients;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jars;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.SubmittedJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the scan says of real jars, against what the JVM does with them. */
@Tag("extended")
class ScanRealJarsIT {
  private static final List<Path> OLD = Java.jarsOf(Hadoops.OLD.home());
  private static final List<Path> NEW = Java.jarsOf(Hadoops.NEW.home());
  private static final String HADOOP = "org.apache.hadoop.";
  private static final String EXAMPLES = "org.apache.hadoop:hadoop-mapreduce-examples:2.7.3";
  private static final String HIVE = "org.apache.hive:hive-exec:1.2.1";

  @TempDir Path directory;

  private static List<Path> jars(String... coordinates) {
    return Jars.of(coordinates).without("*").resolve();
  }

  @Test
  void theExamples() throws Exception {
    List<Path> examples = jars(EXAMPLES);
    Scan scan = confirm(examples, HADOOP + "examples.terasort.TeraOutputFormat$TeraRecordWriter");

    assertThat(scan.json().findValuesAsText("subject"))
        .containsExactly(HADOOP + "fs.FSDataOutputStream.sync()");
    assertThat(scan.exitCode()).isZero();
    assertThat(Scan.of("--strict", examples).exitCode()).isOne();
    assertThat(Scan.of("--strict", "--to=2.10.2", examples).exitCode()).isZero();
  }

  @Test
  void hive() throws Exception {
    Scan scan =
        confirm(
            jars(HIVE, "org.apache.hive:hive-metastore:1.2.1"),
            HADOOP + "hive.shims.Hadoop23Shims$KerberosNameShim",
            HADOOP + "hive.ql.security.authorization.plugin.HiveRoleGrant");

    assertThat(scan.json().get("bundles").findValuesAsText("library")).containsExactly("Guava");
    assertThat(scan.json().get("patchedClasses").get("hive-version").toString())
        .contains(HADOOP + "hive.shims.ShimLoader");
    assertThat(scan.json().get("findings").toString())
        .as("dead code in its copy of a library")
        .doesNotContain("FastDateFormat");
  }

  @Test
  void hbase() throws Exception {
    List<Path> hbase =
        jars(
            Stream.of("server", "client", "common", "protocol", "metrics", "metrics-api")
                .map(part -> "org.apache.hbase:hbase-" + part + ":1.4.13")
                .toArray(String[]::new));
    List<Path> job = new ArrayList<>(hbase);
    job.addAll(jars("com.yammer.metrics:metrics-core:2.2.0", "commons-lang:commons-lang:2.6"));

    Scan scan =
        confirm(
            job,
            HADOOP + "hbase.io.hfile.LruBlockCache",
            HADOOP + "hbase.regionserver.ScannerIdGenerator");

    assertThat(scan.exitCode()).isOne();
    assertThat(Scan.of(hbase.get(0)).json().findValuesAsText("subject"))
        .as("classes that neither runtime has")
        .noneMatch(subject -> subject.matches(HADOOP + "hbase[\\w.]*"));
  }

  @Test
  void pig() throws Exception {
    confirm(jars("org.apache.pig:pig:0.17.0"), "org.apache.pig.builtin.InvokerGenerator");
  }

  /** Runs code of these classes on the old Hadoop, the new one, and the new one with patches. */
  private Scan confirm(List<Path> job, String... callers) throws Exception {
    Scan scan = Scan.of("--no-old-libraries", job);
    String program = "src/test/resources/scan/RealCalls.java";
    List<String> words = SubmittedJob.options(program, List.of(callers));
    assertThat(run(OLD, job, words)).containsOnly("ok").hasSameSizeAs(callers);
    List<String> stock = run(NEW, job, words);
    List<String> patched = run(NEW, job, SubmittedJob.options(Hadoops.AGENT, words));

    for (int i = 0; i < callers.length; i++) {
      String error = stock.get(i).replace('/', '.');
      List<JsonNode> predicted =
          scan.about(callers[i]).stream().filter(finding -> explains(finding, error)).toList();
      assertThat(predicted).as(error).isNotEmpty();
      assertThat(predicted.get(0).hasNonNull("patch"))
          .as("%s, patched: %s", callers[i], patched.get(i))
          .isEqualTo(patched.get(i).equals("ok"));
    }
    assertNamesWhatFailsToVerify(scan, job);
    return scan;
  }

  private static boolean explains(JsonNode finding, String error) {
    return error.startsWith("java.lang." + finding.get("error").asText())
        && error.contains(finding.get("subject").asText().replaceAll("^new |\\(.*", ""));
  }

  /** Each class that the JVM can no longer load or verify fails for a reason that was found. */
  private static void assertNamesWhatFailsToVerify(Scan scan, List<Path> job) throws Exception {
    List<String> words = SubmittedJob.options(LinkClasses.class.getName(), job.get(0));
    Set<String> brokenAlready =
        run(OLD, job, words).stream().map(line -> line.split(" ")[0]).collect(toSet());
    List<String> owners = scan.json().get("findings").findValuesAsText("owner");
    assertThat(run(NEW, job, words))
        .filteredOn(line -> !brokenAlready.contains(line.split(" ")[0]))
        .allMatch(line -> owners.stream().anyMatch(line.replace('/', '.')::contains));
  }

  private static List<String> run(List<Path> first, List<Path> then, List<String> words)
      throws Exception {
    List<Path> jars = Stream.concat(first.stream(), then.stream()).toList();
    return Java.run(jars, words).succeed().lines().toList();
  }

  @Test
  void aBundledHdfsBreaksHadoopJarUnlessPatched() throws Exception {
    Path hdfs = jars("org.apache.hadoop:hadoop-hdfs:2.7.3").get(0);
    Path job =
        Scan.jar(directory.resolve("job.jar"), Map.of("lib/hdfs.jar", Files.readAllBytes(hdfs)));
    String hftp = HADOOP + "hdfs.web.HftpFileSystem";

    Scan scan = Scan.of(job);

    assertThat(scan.json().get("bundles").findValuesAsText("jar"))
        .containsExactly("job.jar!lib/hdfs.jar");
    assertThat(scan.json().get("findings")).containsExactlyElementsOf(scan.about(hftp));
    assertThat(scan.about(hftp))
        .singleElement()
        .returns("IllegalAccessError", finding -> finding.get("error").asText())
        .returns("bundled-hdfs", finding -> finding.get("patch").asText());
    List<String> list =
        SubmittedJob.options(HADOOP + "util.RunJar", job, HADOOP + "fs.FsShell", "-ls", job);
    Files.writeString(directory.resolve("core-site.xml"), "<configuration/>");
    List<Path> hadoop = Stream.concat(Stream.of(directory), NEW.stream()).toList();
    assertThat(Java.run(hadoop, list).err()).contains("IllegalAccessError: class " + hftp);
    Java.run(hadoop, Hadoops.AGENT, list).succeed();
  }

  @Test
  void withTheJobFirstHadoopMeetsItsLibraries() throws Exception {
    List<Path> job = jars("commons-cli:commons-cli:1.2");
    String parser = HADOOP + "util.GenericOptionsParser";

    assertThat(Scan.of("--to=3.4.1", job).json().get("findings")).isEmpty();
    List<JsonNode> findings = Scan.of("--to=3.4.1", "--job-first", job).about(parser);

    List<Path> jars = new ArrayList<>(job);
    jars.addAll(Java.jarsOf(Hadoops.release("3.4.1").home()));
    String error = Java.run(jars, HADOOP + "fs.FsShell", "-help").err();
    assertThat(findings)
        .anyMatch(finding -> explains(finding, error.substring(error.indexOf("java.lang."))));
  }
}
