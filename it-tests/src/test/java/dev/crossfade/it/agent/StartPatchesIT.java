package dev.crossfade.it.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.clients.Scan;
import dev.crossfade.it.programs.WriteSettings;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The patches for a quick start skip work, and give what stock Hadoop gives. */
@NoCluster
class StartPatchesIT {
  @Nested
  class On33 extends Contract {
    On33() {
      super("3.3.6");
    }
  }

  @Nested
  @Tag("extended")
  class On34 extends Contract {
    On34() {
      super("3.4.1");
    }
  }

  @Nested
  @Tag("extended")
  class On35 extends Contract {
    On35() {
      super("3.5.0");
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Contract {
    private static final String PROGRAM = WriteSettings.class.getName();
    private static final String BUFFER = "<name>io.file.buffer.size</name><value>1</value>";

    private final List<Path> stock;
    private List<Path> patched;

    Contract(String version) {
      stock = Java.jarsOf(Hadoops.release(version).home());
    }

    @BeforeAll
    void weave(@TempDir Path directory) throws IOException {
      // That one changes a default on purpose.
      patched = Java.woven(stock, "job-defaults", directory.resolve("woven.jar"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"defaults", "any"})
    void theBytesAreThoseOfStock(String settings) throws Exception {
      assertThat(run(patched, settings)).contains("<value>").isEqualTo(run(stock, settings));
    }

    @ParameterizedTest
    @Tag("extended")
    @ValueSource(
        strings = {
          "<property>" + BUFFER + "<final>true</final><tag>OWN</tag></property>",
          "<property>" + BUFFER + "<source>vendor</source></property>",
          "<xi:include href='hdfs-default.xml'/><property>" + BUFFER + "</property>",
          "<xi:include href='none.xml'><xi:fallback><property>"
              + BUFFER
              + "</property>"
              + "</xi:fallback></xi:include>"
        })
    void alsoForAVendorsDefaults(String content, @TempDir Path directory) throws Exception {
      Path jar = jarOfDefaults(directory.resolve("vendor.jar"), content);

      assertThat(run(behind(jar, patched), "defaults"))
          .contains("<name>buffer.second</name><value>1</value>")
          .isEqualTo(run(behind(jar, stock), "defaults"));
    }

    @Test
    @Tag("extended")
    void plainSettingsNeedNoXslt() throws Exception {
      String loaded = "TransformerImpl";

      assertThat(Java.run(stock, "-verbose:class", PROGRAM, "plain").succeed()).contains(loaded);
      assertThat(Java.run(patched, "-verbose:class", PROGRAM, "plain").succeed())
          .doesNotContain(loaded);
      assertThat(run(patched, "plain")).isEqualTo(run(stock, "plain"));
    }

    @Test
    @Tag("extended")
    void defaultsInAJarAreReadOnceAndThoseInADirectoryEachTime(@TempDir Path directory)
        throws Exception {
      assertThat(readAroundASwap(stock, directory)).isEqualTo("first\nsecond\n");
      assertThat(readAroundASwap(patched, directory)).isEqualTo("first\nfirst\n");

      Path file = Files.writeString(directory.resolve("core-default.xml"), xml(own("first")));
      Path next = Files.writeString(directory.resolve("next"), xml(own("second")));
      assertThat(run(behind(directory, patched), file, next)).isEqualTo("first\nsecond\n");
    }

    private static String readAroundASwap(List<Path> hadoop, Path directory) throws Exception {
      Path jar = jarOfDefaults(directory.resolve("own.jar"), own("first"));
      return run(behind(jar, hadoop), jar, jarOfDefaults(directory.resolve("next"), own("second")));
    }

    private static String own(String value) {
      return "<property name='own' value='" + value + "'/>";
    }

    private static Path jarOfDefaults(Path jar, String content) throws IOException {
      return Scan.jar(jar, Map.of("core-default.xml", xml(content).getBytes(UTF_8)));
    }

    private static String xml(String content) {
      return "<configuration xmlns:xi='http://www.w3.org/2001/XInclude'>"
          + content
          + "</configuration>";
    }

    private static List<Path> behind(Path first, List<Path> jars) {
      return Stream.concat(Stream.of(first), jars.stream()).toList();
    }

    private static String run(List<Path> jars, Object... arguments) throws Exception {
      return Java.run(jars, PROGRAM, List.of(arguments)).succeed();
    }
  }
}
