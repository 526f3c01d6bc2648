package dev.crossfade.it.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.jobs.status.Concern;
import dev.crossfade.jobs.status.SampleCluster;
import dev.crossfade.sandbox.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;

/**
 * The shipped alerts and dashboard, on the command's metrics in a real Prometheus. It also leaves
 * the page of the manual's picture in {@code target/status.html}.
 */
@NoCluster
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
class PrometheusIT {
  private static final Path EXAMPLES = Hadoops.DISTRIBUTION.resolve("examples/monitoring");
  private static final String CLUSTER = "a \"quoted\" \\ name";

  private Path metrics;
  private HttpServer exporter;
  private Process prometheus;
  private Endpoint api;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    assumeTrue(isOnPath("prometheus") && isOnPath("promtool"), "needs prometheus and promtool");
    metrics = directory.resolve("crossfade.prom");
    writeMetrics(directory);
    exporter = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    exporter.createContext(
        "/metrics",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4");
            exchange.sendResponseHeaders(200, 0);
            Files.copy(metrics, exchange.getResponseBody());
          }
        });
    exporter.start();
    startPrometheus(directory);
    await().ignoreExceptions().until(() -> !query("up == 1").isEmpty());
  }

  private static boolean isOnPath(String program) {
    return Stream.of(System.getenv("PATH").split(":"))
        .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
  }

  /** Of a cluster whose recorder has stopped, and of which one node lacks the plugin. */
  private void writeMetrics(Path directory) throws Exception {
    try (SampleCluster cluster = new SampleCluster("3.3.6", directory.resolve("state"))) {
      for (int i = 1; i < 12; i++) {
        cluster.addNode();
      }
      GeneratedSwitch.addTo(cluster);
      List<String> options = new ArrayList<>(cluster.options(directory));
      Path teams = Files.writeString(directory.resolve("teams.yaml"), GeneratedSwitch.teamsFile());
      options.add("--teams=" + teams);
      status(options, "--name=an example, with generated records", "--html=target/status.html");
      cluster.plugin(SampleCluster.NODE).put("Recording", 0);
      cluster.replies.beans(cluster.addNode()).removeAll();
      status(options, "--name=" + CLUSTER, "--prometheus=" + metrics);
    }
  }

  private static void status(List<String> options, String... more) throws Exception {
    ProcessBuilder command = Cli.command("status");
    command.command().addAll(options);
    command.command().addAll(List.of(more));
    assertThat(Cli.run(command).succeed()).isEmpty();
  }

  private void startPrometheus(Path directory) throws IOException {
    String settings =
        """
        global: {scrape_interval: 1s, evaluation_interval: 1s}
        rule_files: ['%s']
        scrape_configs: [{job_name: node, static_configs: [{targets: ['localhost:%d']}]}]
        """
            .formatted(
                EXAMPLES.resolve("alerts.yml").toAbsolutePath(), exporter.getAddress().getPort());
    String address = Ports.nextAddress();
    prometheus =
        new ProcessBuilder(
                "prometheus",
                "--config.file=" + Files.writeString(directory.resolve("prometheus.yml"), settings),
                "--storage.tsdb.path=" + directory.resolve("data"),
                "--web.listen-address=" + address)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("prometheus.log").toFile())
            .start();
    api = Endpoint.anonymous(address);
  }

  @AfterAll
  void stop() throws InterruptedException {
    if (prometheus != null) {
      prometheus.destroyForcibly().waitFor();
    }
    if (exporter != null) {
      exporter.stop(0);
    }
  }

  private JsonNode query(String expression) throws IOException {
    return api.get("/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8))
        .at("/data/result");
  }

  private static ProcessBuilder promtool(String... arguments) {
    ProcessBuilder command = new ProcessBuilder("promtool").directory(EXAMPLES.toFile());
    command.command().addAll(List.of(arguments));
    return command;
  }

  @Test
  void promtoolAcceptsTheMetricsAndTheRules() throws Exception {
    Cli.run(promtool("check", "metrics").redirectInput(metrics.toFile())).succeed();
    Cli.run(promtool("check", "rules", "alerts.yml")).succeed();
    Cli.run(promtool("test", "rules", "alerts-test.yml")).succeed();
  }

  @Test
  void everyPanelHasData() throws IOException {
    ObjectMapper json = new ObjectMapper();
    JsonNode dashboard = json.readTree(EXAMPLES.resolve("dashboard.json").toFile());
    String selected = json.writeValueAsString(CLUSTER);

    assertThat(dashboard.findValuesAsText("expr"))
        .hasSizeGreaterThanOrEqualTo(dashboard.path("panels").size())
        .allSatisfy(it -> assertThat(query(it.replace("\"$cluster\"", selected))).isNotEmpty());
    assertThat(query("crossfade_held_jobs").at("/0/value/1").asInt()).isPositive();
  }

  @Test
  void exactlyTheAlertsForTheFaultsBegin() {
    await()
        .untilAsserted(
            () -> {
              JsonNode rules = api.get("/api/v1/rules").at("/data/groups/0/rules");
              assertThat(rules.findValuesAsText("health")).containsOnly("ok");
              assertThat(rules.findValuesAsText("alertname"))
                  .containsExactly("CrossfadeNotRecording", "CrossfadeNodesDiffer");
            });
  }

  /** The rules' own test makes up its series, so it cannot notice that a name has changed. */
  @Test
  void theRulesUseOnlyNamesThatTheCommandWrites() throws IOException {
    String rules = Files.readString(EXAMPLES.resolve("alerts.yml"));

    assertThat(matches("(crossfade_\\w+(\\{(?!id)[^}]*})?)", rules))
        .isNotEmpty()
        .allSatisfy(series -> assertThat(query(series)).isNotEmpty());
    assertThat(matches("\\{id=~?\"([^\"]+)", rules).flatMap(ids -> Stream.of(ids.split("\\|"))))
        .isNotEmpty()
        .isSubsetOf(Stream.of(Concern.Topic.values()).map(Object::toString).toList());
  }

  private static Stream<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
  }
}
