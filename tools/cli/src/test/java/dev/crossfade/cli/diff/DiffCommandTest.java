package dev.crossfade.cli.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cli.Run;
import dev.crossfade.cluster.conf.SiteXml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With the command's own Hadoop client. {@code DiffIT} has whole homes. */
class DiffCommandTest {
  @TempDir Path directory;

  @Test
  void blanksCountAndAreShown() throws IOException {
    Path a =
        site(
            "a",
            Map.of("x.acl", " hadoop", "x.lines", "a\nb", "x.nobody", " ", "x.password", "pw1 "));
    Path b = site("b", Map.of("x.acl", "hadoop", "x.lines", "a b", "x.password", "pw1"));

    assertThat(Run.of("diff", a, b).out())
        .contains(
            """
            Different values
              x.acl
                A: " hadoop"  [core-site.xml]
                B: hadoop  [core-site.xml]
              x.lines
                A: a\\nb  [core-site.xml]
                B: a b  [core-site.xml]
              x.nobody
                A: " "  [core-site.xml]
                B: (not set)
              x.password
                A: <redacted>  [core-site.xml]
                B: <redacted>  [core-site.xml]
            """);
  }

  private Path site(String name, Map<String, String> properties) throws IOException {
    Path site = Files.createDirectory(directory.resolve(name));
    Files.writeString(
        site.resolve("core-site.xml"),
        "<configuration>" + SiteXml.of(properties) + "</configuration>");
    return site;
  }
}
