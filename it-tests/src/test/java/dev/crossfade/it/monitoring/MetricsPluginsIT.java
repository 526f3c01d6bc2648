package dev.crossfade.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sinks and filters that were built for Hadoop 2, in a JVM that runs only the metrics system. */
@NoCluster
class MetricsPluginsIT {
  private static final String SETTINGS =
      """
      *.period=3600
      *.sink.own.port=8649
      host=b.example
      site.sink.own.class=SitePlugins$Sink
      site.sink.own.servers=a.example, ${host}
      site.sink.own.label=one\\\\, two
      site.sink.*.tags.jvm=ProcessName,Context
      site.sink.own.metric.filter.class=SitePlugins$Filter
      site.sink.own.metric.filter.prefix=NumActive
      site.sink.extending.class=SitePlugins$Extending
      site.sink.extending.directory=OUT
      site.sink.wrapping.class=SitePlugins$Wrapping
      site.sink.wrapping.file.filename=OUT/wrapping
      site.sink.stock.class=org.apache.hadoop.metrics2.sink.FileSink
      site.sink.stock.filename=OUT/stock
      """;

  @TempDir static Path directory;
  private static Path plugins;
  private static List<String> onHadoop2;

  @BeforeAll
  static void runOnHadoop2() throws IOException {
    plugins = SitePlugins.build(directory);
    onHadoop2 = SitePlugins.linesIn(run(out(), "2.7.3"));
    assertThat(onHadoop2)
        .contains(
            "servers a.example and b.example",
            "port 8649, period 3600",
            "MetricsSystem.NumActiveSinks GAUGE")
        .doesNotContain("MetricsSystem.NumAllSinks GAUGE");
  }

  @Test
  void theyGetTheSettingsAndTheMetricsThatTheyGotOnHadoop2() throws IOException {
    assertSameOn("3.3.6");
  }

  @ParameterizedTest
  @Tag("extended")
  @ValueSource(strings = {"3.4.1", "3.5.0"})
  void alsoOnLaterLines(String version) throws IOException {
    assertSameOn(version);
  }

  private static void assertSameOn(String version) throws IOException {
    Path out = out();

    String output = run(out, version, Hadoops.AGENT);

    assertThat(SitePlugins.linesIn(output)).as(output).isEqualTo(onHadoop2);
    for (String sink : List.of("extending", "wrapping", "stock")) {
      assertThat(out.resolve(sink)).as(output).content().contains("NumAllSinks=");
    }
  }

  @Test
  @Tag("extended")
  void withoutThePatchOneStopsTheJvm() throws IOException {
    assertThat(run(out(), "3.3.6", Hadoops.AGENT + "=off=metrics-plugins"))
        .containsPattern("Exception in thread \"main\" .*(AbstractMethod|NoClassDefFound)Error");
  }

  @Test
  @Tag("extended")
  void anAgentWithoutItsLibrariesLeavesThemOutAndSaysWhy() throws IOException {
    Path out = out();
    Path agent = Files.copy(Hadoops.AGENT_JAR, out.resolve("agent.jar"));

    String output = run(out, "3.3.6", "-javaagent:" + agent);

    assertThat(output).contains("Error creating sink 'own'", "Copy lib/metrics-plugins");
    assertThat(out.resolve("stock")).content().contains("NumAllSinks=");
  }

  private static Path out() throws IOException {
    return Files.createTempDirectory(directory, "out");
  }

  private static String run(Path out, String version, String... options) throws IOException {
    try (Sandbox sandbox = Sandbox.in(out).set("fs.defaultFS", "file:///")) {
      Files.writeString(
          sandbox.confDirectory().resolve("hadoop-metrics2.properties"),
          SETTINGS.replace("OUT", out.toString()));
      Client client = sandbox.client(Hadoops.release(version)).addJar(plugins);
      List.of(options).forEach(client::addJavaOption);
      JavaProcess program = client.run("SitePlugins");
      program.exitCode();
      return program.output();
    }
  }
}
