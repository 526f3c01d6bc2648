package dev.crossfade.selector.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.selector.CrossfadeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobXmlTest {
  private static JobXml read(String properties) throws IOException {
    byte[] bytes = ("<configuration>" + properties + "</configuration>").getBytes(UTF_8);
    return JobXml.read(new ByteArrayInputStream(bytes), bytes.length);
  }

  private static String property(String name, String value, String... sources) {
    return "<property><name>"
        + name
        + "</name><value>"
        + value
        + "</value>"
        + Stream.of(sources).map(source -> "<source>" + source + "</source>").collect(joining())
        + "</property>";
  }

  @Test
  void aKeptValueIsWholeOrRefused() throws IOException {
    String jars = "/lib/a.jar,".repeat(1_000);

    assertThat(keeping("jars", jars).valueOf("jars")).contains(jars);
    assertThat(read(property("jars", jars)).valueOf("jars")).isEmpty();
    assertThatThrownBy(() -> keeping("jars", jars.repeat(100)))
        .hasMessageContaining("1 MiB in jars");
  }

  private static JobXml keeping(String name, String value) throws IOException {
    byte[] bytes = property(name, value).getBytes(UTF_8);
    return JobXml.read(new ByteArrayInputStream(bytes), bytes.length, Set.of(name));
  }

  @Test
  void aJobSubmittedFromAnotherJobShowsItsOwnClient() throws IOException {
    String inherited =
        property("mapreduce.jobtracker.system.dir", "x", "mapred-default.xml", "job.xml");
    String own = property("mapreduce.task.stuck.timeout-ms", "1", "mapred-default.xml");

    assertThat(read(inherited + own).clientLine()).contains(3);
    assertThat(read(inherited).clientLine()).contains(2);
  }

  @Test
  void theKeysOfNeitherOrBothVersionsLeaveTheClientUnknown() throws IOException {
    assertThat(read("").clientLine()).isEmpty();
    assertThat(
            read(property("mapreduce.cluster.temp.dir", "x")
                    + property("mapreduce.task.stuck.timeout-ms", "1"))
                .clientLine())
        .isEmpty();
  }

  @Test
  void aHadoop2ClientShowsByItsDefaultsOrByWhatItsParentJobLeft() throws IOException {
    String of27 = property("mapreduce.cluster.temp.dir", "x", "mapred-default.xml");
    String since28 = property("mapreduce.task.exit.timeout", "1", "mapred-default.xml");
    String of3 = since28 + property("mapreduce.task.stuck.timeout-ms", "1", "mapred-default.xml");

    assertThat(read(of27).hadoop2Client()).contains("hadoop2");
    assertThat(read(of27 + since28).hadoop2Client()).contains("hadoop2.10");
    assertThat(read(of3).hadoop2Client()).isEmpty();
    assertThat(read(of3 + property("crossfade.job.client", "hadoop2")).hadoop2Client())
        .contains("hadoop2");
  }

  @Test
  void theRequestIsTrimmedText() throws IOException {
    assertThat(read(property("crossfade.job.runtime", "\n h&amp;<![CDATA[3]]> ")).request())
        .contains("h&3");
    assertThat(read(property("crossfade.job.runtime", " ")).request()).isEmpty();
  }

  @Test
  void anIncludeIsNotFollowed(@TempDir Path directory) throws IOException {
    Path other =
        Files.writeString(
            directory.resolve("other.xml"), property("crossfade.job.runtime", "secret"));

    assertThat(
            read("<xi:include xmlns:xi='http://www.w3.org/2001/XInclude' href='"
                    + other.toUri()
                    + "'/>")
                .request())
        .isEmpty();
  }

  @Test
  void brokenDeepAndHugeFilesAreRefused() {
    assertThatThrownBy(() -> read("<property>"))
        .isInstanceOf(CrossfadeException.class)
        .hasMessageContaining("not well-formed");
    assertThatThrownBy(() -> read("<a>".repeat(100))).hasMessageContaining("deep nesting");
    assertThatThrownBy(() -> JobXml.read(InputStream.nullInputStream(), JobXml.MAX_BYTES + 1))
        .hasMessageContaining("limit of 64 MiB");
  }
}
