package dev.crossfade.cli.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code scan --each}: which jobs a directory has, and that none affects another's verdict. */
class ScanEachTest extends SmallHomes {
  private static final byte[] BASE = jar(Map.of("gone/Base.class", type("gone/Base")));

  private static String workflow(String property) {
    return """
    <workflow-app xmlns="uri:oozie:workflow:0.5" name="w"><global><configuration>
    <property><name>%s</name><value>true</value></property>
    </configuration></global></workflow-app>
    """
        .formatted(property);
  }

  @Test
  void eachLayoutGivesItsJobs() throws IOException {
    file("jobs/alone.jar", JOB);
    file("jobs/README.md", new byte[1]);
    file("jobs/.git/old.jar", JOB);
    file("jobs/packed.tar.gz", new byte[1]);
    file("jobs/team/report/report.jar", JOB);
    file("jobs/team/report/lib/base.jar", BASE);
    file("jobs/team/report/conf/site.xml", new byte[1]);
    file("jobs/team/flow/workflow.xml", workflow("other").getBytes(UTF_8));
    file("jobs/team/flow/lib/fine.jar", FINE);
    file("jobs/team/flow/sub/workflow.xml", workflow("other").getBytes(UTF_8));
    file("jobs/scripts/hive/daily.sql", new byte[1]);
    Files.createSymbolicLink(directory.resolve("jobs/team/loop"), directory.resolve("jobs"));
    Files.createSymbolicLink(directory.resolve("jobs/unmounted"), directory.resolve("absent"));

    Run run = scan("--each", "--no-old-libraries", directory.resolve("jobs"));

    assertThat(run.exitCode()).isOne();
    assertThat(run.out().replace(directory + "/", "").replaceAll("  +", " | "))
        .isEqualTo(
            """
            VERDICT | JOB | CLASSES | WHY
            does not link | jobs/alone.jar | 1 | gone.Base is missing
            not checked | jobs/packed.tar.gz | 0 | an archive. Unpack it to have it checked
            not checked | jobs/unmounted | 0 | a broken link
            not checked | jobs/team/flow/sub | 0 | it has no jar
            not checked | jobs/scripts | 0 | it has no jar
            links | jobs/team/flow | 1
            links | jobs/team/report | 2

            Hadoop 2.7.3 to 3.3.6. Jobs: 7. Does not link: 1. Not checked: 4. Links: 2.
            """);
  }

  @Test
  void looseJarsShareTheLibBesideThemAndAllJobsTheGivenOne() throws IOException {
    file("jobs/a.jar", JOB);
    file("jobs/b.jar", FINE);
    file("jobs/lib/base.jar", BASE);
    file("jobs/c/c.jar", JOB);
    Path common = file("sharelib/x.jar", FINE).getParent();

    assertThat(jobs("--lib", common, directory.resolve("jobs")))
        .extracting(job -> job.get("verdict").asText() + " " + job.get("jars"))
        .containsExactly(
            "links if borrowing [\"c.jar\",\"x.jar\"]",
            "links [\"a.jar\",\"base.jar\",\"x.jar\"]",
            "links [\"b.jar\",\"base.jar\",\"x.jar\"]");
  }

  @Test
  void aWorkflowSaysHowItLoadsClasses() throws IOException {
    String first = workflow("oozie.launcher.mapreduce.job.user.classpath.first");
    file("jobs/a/workflow.xml", ("\uFEFF" + first.replace("\n", "\r\n")).getBytes(UTF_8));
    file("jobs/b/workflow.xml", workflow("mapreduce.job.classloader").getBytes(UTF_8));
    file("jobs/c/workflow.xml", first.substring(0, 99).getBytes(UTF_8));
    for (String job : List.of("a", "b", "c")) {
      file("jobs/" + job + "/lib/fine.jar", FINE);
    }

    List<JsonNode> jobs = jobs(directory.resolve("jobs"));

    assertThat(jobs)
        .extracting(job -> job.get("verdict").asText() + ", " + job.get("classOrder").asText())
        .containsExactly(
            "checked in part, hadoop-first", "links, job-first", "links, job-classloader");
    assertThat(jobs.get(0).get("reason").asText()).startsWith("workflow.xml is not well-formed");
  }

  @Test
  void aJobsOwnClassLoaderGivesItTheLibraryThatItShips() throws IOException {
    file(
        "new/share/hadoop/common/final.jar",
        jar(Map.of("gone/Base.class", finalType("gone/Base"))));
    Path job = file("jobs/a/a.jar", JOB).getParent();
    file("jobs/a/base.jar", BASE);

    assertThat(scan("--no-old-libraries", job).out()).contains("gone.Base is now final");
    assertThat(scan("--no-old-libraries", "--job-classloader", job).exitCode()).isZero();
  }

  @Test
  void aJobGetsTheResultThatItGetsAlone() throws IOException {
    file("old/share/hadoop/common/bad.jar", jar(Map.of("bad/Base.class", new byte[9])));
    file("jobs/1/job.jar", jar(Map.of("job/Main.class", type("job/Main", "bad/Base"))));
    file("jobs/2/job.jar", JOB);
    file("jobs/3/renamed.jar", JOB);
    file("jobs/3/base.jar", BASE);
    file("jobs/4/outer.jar", jar(Map.of("lib/job.jar", JOB)));
    file("jobs/5/outer.jar", jar(Map.of("lib/job.jar", FINE)));
    file("jobs/6/job.jar", jar(Map.of("job/Main.class", type("job/Main", "bad/Base"))));

    List<JsonNode> jobs = jobs(directory.resolve("jobs"));

    assertThat(jobs).hasSize(6);
    for (JsonNode job : jobs) {
      Run alone = scan("--json", job.get("name").asText());
      assertThat(job.get("scan")).isEqualTo(new ObjectMapper().readTree(alone.out()));
    }
  }

  @Test
  void aDamagedCopyIsNotTakenForTheWholeJarAndStopsNoOtherJob() throws IOException {
    file("jobs/a.jar", FINE);
    String text = new String(FINE, ISO_8859_1);
    file("jobs/b.jar", text.replace("java/lang/Object", "java/lang/Objecz").getBytes(ISO_8859_1));
    file("jobs/c.jar", new byte[99]);
    Path jobs = directory.resolve("jobs");

    assertThat(scan("--each", jobs).out())
        .contains("b.jar!fine/A.class is damaged", "'c.jar' is not a readable jar")
        .endsWith("Jobs: 3. Not checked: 2. Links: 1.\n");
    assertThat(scan("--each", jobs).exitCode()).isOne();
    assertThat(scan("--each", "--allow-unchecked", jobs).exitCode()).isZero();
    assertThat(scan("--each", "--allow-unchecked", jobs.resolve("c.jar")).exitCode()).isOne();
  }

  @Test
  void anEmptyDirectoryDoesNotPass() throws IOException {
    Run run = scan("--each", "--allow-unchecked", Files.createDirectory(directory.resolve("jobs")));

    assertThat(run.exitCode()).isOne();
    assertThat(run.out()).endsWith("Jobs: 1. Not checked: 1.\n");
  }

  @Test
  void aJobNeedsOnlyOneOfThePackages() throws IOException {
    Run run =
        scan("--each", "--details", "--package=job,fine", file("a.jar", JOB), file("b.jar", FINE));

    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("a.jar\nLinks with borrowed libraries\n  gone.Base is missing");
    assertThat(scan("--each", "--strict", directory.resolve("a.jar")).exitCode()).isOne();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--each",
        "--running a.jar",
        "--running --job-first",
        "--running --application=42",
        "--user=etl a.jar",
        "--lib=lib a.jar",
        "--allow-unchecked a.jar"
      })
  void wrongUsage(String words) {
    assertThat(scan((Object[]) words.split(" ")).exitCode()).isEqualTo(2);
  }

  private List<JsonNode> jobs(Object... arguments) throws IOException {
    Run run = run(List.of("--each", "--json"), arguments);
    return new ObjectMapper().readTree(run.out()).get("jobs").valueStream().toList();
  }
}
