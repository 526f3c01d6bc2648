package dev.crossfade.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The replies of the daemons that need no others. */
@NoCluster
@Tag("extended")
class LoneDaemonsIT {
  @TempDir Path directory;

  @Test
  void theManualListsWhatTheFairSchedulerAndTheHistoryServerLack() throws IOException {
    Map<String, Replies> byVersion = new HashMap<>();
    for (String version : MissingNames.VERSIONS) {
      byVersion.put(version, WatchedDaemons.ofLoneDaemons(directory.resolve(version), version));
    }

    SoftAssertions softly = new SoftAssertions();
    MissingNames.compareWithManual(byVersion, softly);
    softly.assertAll();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "3.3.6", "3.4.1", "3.5.0"})
  void anOldSinkInANameNodeGetsTheOldNamesThatItsFilterAsksFor(String version) throws IOException {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      Daemon nameNode = WatchedDaemons.add(sandbox, Role.NAME_NODE, version);
      Files.writeString(
          Files.createDirectories(nameNode.confDirectory()).resolve("hadoop-metrics2.properties"),
          """
          *.period=1
          namenode.sink.own.class=SitePlugins$Sink
          namenode.sink.own.metric.filter.class=org.apache.hadoop.metrics2.filter.RegexFilter
          namenode.sink.own.metric.filter.include=TotalFiles|BlockReport[NA].*|LogError
          """);

      nameNode.addJar(SitePlugins.build(directory)).start();

      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () ->
                  assertThat(SitePlugins.linesIn(nameNode.log()))
                      .contains(
                          "FSNamesystem.TotalFiles GAUGE",
                          "namenode.BlockReportNumOps COUNTER",
                          "namenode.BlockReportAvgTime GAUGE",
                          "JvmMetrics.LogError COUNTER")
                      .doesNotContain("FSNamesystem.FilesTotal GAUGE"));
      allBeansOf(nameNode);
      JsonNode info = nameNode.web().bean("Hadoop:service=NameNode,name=NameNodeInfo");
      assertThat(info.path("TotalFiles").asInt()).isOne();
      assertThat(info.path("NNStarted").asText())
          .matches("\\w{3} \\w{3} \\d\\d [\\d:]{8} \\S+ \\d{4}");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"3.3.6", "3.4.1", "3.5.0"})
  void aBeanHasItsOldNameForAsLongAsItsNewOne(String version) throws Exception {
    List<Path> jars = Java.jarsOf(Hadoops.release(version).home());

    assertThat(
            Java.run(jars, Hadoops.AGENT, "-Dproc_datanode", RegisterDataset.class.getName())
                .succeed())
        .contains("new 42", "old 42", "left []");
  }

  @Test
  void theOldNamesComeFromThePatchesAndTheOldLogSettingsCountEachMessageOnce() throws IOException {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      Path logging =
          Files.writeString(
              directory.resolve("log4j.properties"),
              """
              log4j.rootLogger=WARN,console,EventCounter
              log4j.appender.console=org.apache.log4j.ConsoleAppender
              log4j.appender.console.layout=org.apache.log4j.SimpleLayout
              log4j.appender.EventCounter=org.apache.hadoop.log.metrics.EventCounter
              """);
      String oldSettings = "-Dlog4j.configuration=" + logging.toUri();
      Daemon nameNode = sandbox.add(Role.NAME_NODE, Hadoops.release("3.4.1"));
      nameNode.javaOptions(Hadoops.AGENT + "=off=metric-names,log-counters").start();
      assertThat(allBeansOf(nameNode))
          .doesNotContain("\"TotalFiles\"", "\"NNStarted\"", "\"LogWarn\"");

      nameNode.kill();
      nameNode.javaOptions(Hadoops.AGENT, oldSettings).start();

      assertThat(allBeansOf(nameNode)).contains("\"TotalFiles\"", "\"NNStarted\"");
      assertThat(nameNode.log()).contains("WARN - ").doesNotContain("log4j:ERROR");
      await()
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () ->
                  assertThat(
                          nameNode
                              .web()
                              .bean("Hadoop:service=NameNode,name=JvmMetrics")
                              .path("LogWarn")
                              .asLong())
                      .isEqualTo(
                          nameNode
                              .log()
                              .lines()
                              .filter(line -> line.startsWith("WARN - "))
                              .count()));
    }
  }

  /** The namesystem's beans come last, after the NameNode has begun to answer. */
  private static String allBeansOf(Daemon nameNode) {
    return await()
        .until(
            () -> nameNode.jmx("Hadoop:*"),
            beans -> beans.contains("name=FSNamesystem\"") && beans.contains("name=NameNodeInfo"));
  }
}
