package dev.crossfade.cluster.conf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfDirectoryTest {
  private static final String INCLUDE =
      "<configuration xmlns:xi='http://www.w3.org/2001/XInclude'><xi:include"
          + " href='%s'/></configuration>";

  @TempDir Path directory;

  private String refusal(String coreSite) throws IOException {
    Files.writeString(directory.resolve("core-site.xml"), coreSite);
    return assertThrows(CrossfadeException.class, () -> ConfDirectory.at(directory)).getMessage();
  }

  @Test
  void malformedXmlNamesFileAndLineButNoValue() throws IOException {
    for (String password : List.of("a&hunter2", "a<hunter2", "a&hunter2;")) {
      assertThat(
              refusal(
                  "<configuration>\n<property><value>"
                      + password
                      + "</value></property></configuration>"))
          .startsWith(directory + "/core-site.xml, line 2: ")
          .doesNotContain("hunter2");
    }
    assertThat(refusal("")).contains("core-site.xml, line 1");
  }

  @Test
  void anIncludedFileIsCheckedToo() throws IOException {
    Files.writeString(
        directory.resolve("part.xml"), "<configuration>\n\n<property></configuration>");
    assertThat(refusal(INCLUDE.formatted("part.xml"))).contains("part.xml, line 3", "\"property\"");
    assertThat(refusal(INCLUDE.formatted("core-site.xml"))).endsWith("includes itself");
  }

  @Test
  void aFilePastTheLimitIsNotRead() throws IOException {
    try (RandomAccessFile big = new RandomAccessFile(directory.resolve("big.xml").toFile(), "rw")) {
      big.setLength(33 << 20);
    }
    assertThat(refusal(INCLUDE.formatted("big.xml"))).contains("big.xml", "32 MiB");
  }

  @Test
  void aDirectoryWithNoSiteFileIsRefused() {
    assertThatThrownBy(() -> ConfDirectory.at(directory))
        .hasMessageContaining("has none of core-site.xml");
  }
}
