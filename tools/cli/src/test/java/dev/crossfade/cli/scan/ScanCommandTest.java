package dev.crossfade.cli.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the scan says when it cannot check all of a job. {@link ScanLinkageTest} has the faults. */
class ScanCommandTest extends SmallHomes {
  @Test
  void aJarThatTheHomeHidesIsNotPassed() throws IOException {
    Path job = file("job.jar", JOB);
    file("new/share/hadoop/common/job.jar", JOB);

    Run alone = scan(job);
    assertThat(alone.exitCode()).isOne();
    assertThat(alone.out()).contains("no class of the job was checked", "--job-first --package");
    assertThat(scan("--json", job).out()).contains("\"links\" : false");
    assertThat(scan(job, file("fine.jar", FINE)).out())
        .contains("Not checked\n  job.jar: 1 class hidden by the jars of Hadoop 3.3.6\n");
    assertThat(scan("--package=job", job).err()).contains("Add --job-first");
    assertThat(scan("--job-first", "--package=job", job).out()).contains("gone.Base is missing");
  }

  @Test
  void aDroppedLibraryIsBorrowedAndItsJarIsNamed() throws IOException {
    Path job = file("job.jar", JOB);

    Run borrowing = scan(job);

    assertThat(borrowing.exitCode()).isZero();
    assertThat(borrowing.out())
        .contains(
            "Links with borrowed libraries\n  gone.Base is missing (borrows gone.jar)\n",
            "ship these jars and set mapreduce.job.classloader=true\n  gone.jar\n",
            "the job links with borrowed libraries.");
    assertThat(scan("--strict", job).exitCode()).isOne();
    assertThat(scan("--no-old-libraries", job).out()).contains("does not link in full");
  }

  @Test
  void whatIsBorrowedIsWorkedOutAgainWhenAHomeChanges() throws IOException {
    Path job = file("job.jar", JOB);
    Run first = scan(job);
    assertThat(scan(job)).isEqualTo(first);

    // A package that Hadoop 3 has is not lent.
    file("new/share/hadoop/common/other.jar", jar(Map.of("gone/Other.class", type("gone/Other"))));

    assertThat(first.exitCode()).isZero();
    assertThat(scan(job).out()).contains("Does not link\n  gone.Base is missing");
  }

  @Test
  void aJarWithAClassOfHadoopIsNotBorrowed() throws IOException {
    String hadoops = "org/apache/hadoop/Gone";
    file(
        "old/share/hadoop/common/gone.jar",
        jar(Map.of("gone/Base.class", type("gone/Base"), hadoops + ".class", type(hadoops))));

    assertThat(scan(file("job.jar", JOB)).out()).contains("Does not link\n  gone.Base is missing");
  }

  @Test
  void aNewProviderOfAServiceThatTheJobUsesIsReported() throws IOException {
    String factory = "javax/xml/stream/XMLOutputFactory";
    file(
        "new/share/hadoop/common/stax.jar",
        jar(
            Map.of(
                "META-INF/services/javax.xml.stream.XMLOutputFactory",
                "# A comment\r\nnewer.Writer\r\n".getBytes(UTF_8))));
    Path job = file("job.jar", jar(Map.of("job/Main.class", type("job/Main", factory))));

    assertThat(scan(job).out())
        .contains(
            "Changed providers\n  javax.xml.stream.XMLOutputFactory comes from its default provider"
                + " today, and from newer.Writer after the move (unchanged with borrowed"
                + " libraries)\n      job.Main in job.jar\n");
    assertThat(scan("--no-old-libraries", job).out()).contains("(results may differ)");
    assertThat(scan(file("fine.jar", FINE)).out()).doesNotContain("providers");
  }

  @Test
  void aJarIsRefusedWhereverItIsTruncated() throws IOException {
    byte[] whole = jar(Map.of("a.txt", new byte[9], "lib/fine.jar", FINE, "lib/job.jar", JOB));

    for (int length = 0; length < whole.length; length += 23) {
      Run run = scan(file("cut.jar", Arrays.copyOf(whole, length)));
      assertThat(run.err()).as("%d bytes", length).contains("'cut.jar' is not a readable jar");
    }
    int endOfNested = indexOf(FINE, whole) + FINE.length;
    assertThat(scan(file("cut.jar", Arrays.copyOf(whole, endOfNested))).err())
        .contains("it is truncated");
  }

  @Test
  void aJarMayHaveAScriptInFront() throws IOException {
    String executable = "#!/bin/sh\nexec java -jar $0\n" + new String(FINE, ISO_8859_1);

    assertThat(scan(file("fine.jar", executable.getBytes(ISO_8859_1))).exitCode()).isZero();
  }

  @Test
  void aChangedByteIsNoticed() throws IOException {
    byte[] damaged = JOB.clone();
    damaged[indexOf("gone/Base".getBytes(UTF_8), damaged)]++;

    assertThat(scan(file("job.jar", damaged)).err())
        .contains("job.jar!job/Main.class is damaged", "checksum");
  }

  @Test
  void aMalformedClassIsNotPassed() throws IOException {
    byte[] whole = type("job/Main");
    byte[] wrongMagic = whole.clone();
    wrongMagic[0] = 0;

    for (byte[] bad : new byte[][] {{}, Arrays.copyOf(whole, whole.length - 4), wrongMagic}) {
      Run run = scan(file("fine.jar", FINE), file("job.jar", jar(Map.of("job/Main.class", bad))));
      assertThat(run.exitCode()).isOne();
      assertThat(run.out())
          .contains("  job.jar!job/Main.class\n", "not checked in full. Classes checked: 1.");
    }
  }

  @Test
  void aMalformedClassOfTheOldRuntimeDoesNotHideAFault() throws IOException {
    file("old/share/hadoop/common/gone.jar", jar(Map.of("gone/Base.class", new byte[9])));

    Run run = scan(file("job.jar", JOB));

    assertThat(run.exitCode()).isOne();
    assertThat(run.out()).contains("gone.jar!gone/Base.class");
  }

  @Test
  void classesUnderTheWrongPathAreNotCounted() throws IOException {
    Run run = scan(file("job.jar", jar(Map.of("target/job/Main.class", type("job/Main")))));

    assertThat(run.exitCode()).isOne();
    assertThat(run.out()).contains("job.jar: 1 class under the wrong path", "Classes checked: 0.");
  }

  @Test
  void aDirectoryWithNoJarOrWithABrokenLinkIsRefused() throws IOException {
    Path fine = file("fine.jar", FINE);
    Path lib = Files.createDirectory(directory.resolve("lib"));
    assertThat(scan(fine, lib).err()).contains("lib' has no jar");

    file("lib/fine.jar", FINE);
    Files.createSymbolicLink(lib.resolve("job.jar"), directory.resolve("absent"));
    assertThat(scan(lib).err()).contains("job.jar' is not a file");
  }

  @Test
  void everyOtherPartThatIsLeftOutIsSaid() throws IOException {
    file("lib/a.jar", FINE);
    file(
        "lib/b.jar",
        jar(
            Map.of(
                "fine/A.class", type("fine/A"),
                "META-INF/MANIFEST.MF",
                    "Class-Path: a.jar absent.jar more/job.jar\n".getBytes(UTF_8),
                "META-INF/versions/11/fine/A.class", type("fine/A"),
                "plugins/job.jar", JOB)));
    file("lib/sources.jar", jar(Map.of("A.java", new byte[1])));
    file("lib/more/job.jar", JOB);
    file("lib/Loose.class", type("Loose"));

    assertThat(scan("--strict", directory.resolve("lib")))
        .isEqualTo(
            new Run(
                0,
                """
                Not checked
                  b.jar: 1 class for later Java releases
                  b.jar: 1 class hidden by an earlier copy in the job
                  %1$s/more/job.jar: on the Class-Path of b.jar. Add it to the command
                  b.jar!plugins/job.jar: a nested jar that Hadoop does not put on a class path
                  sources.jar: it has no class
                  %1$s/Loose.class: a class that is in no jar
                  %1$s/more: a subdirectory. If it has jars of the job, add it to the command

                Hadoop 2.7.3 to 3.3.6: the job links. Classes checked: 1. Faults: 0. Covered by a \
                patch: 0.
                """
                    .formatted(directory.resolve("lib")),
                ""));
  }

  private static int indexOf(byte[] part, byte[] whole) {
    return new String(whole, ISO_8859_1).indexOf(new String(part, ISO_8859_1));
  }
}
