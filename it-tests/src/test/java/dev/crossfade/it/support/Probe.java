package dev.crossfade.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ContainerId;

/** What a real container found when it ran {@code probe.sh}. */
public record Probe(ContainerId container, Path directory) {
  public boolean hasRun() {
    return Files.exists(directory.resolve("pid"));
  }

  public Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>();
    for (String variable : read("environment").split("\0")) {
      String[] parts = variable.split("=", 2);
      environment.put(parts[0], parts[1]);
    }
    return environment;
  }

  public String node() {
    return environment().get("NM_HOST") + ":" + environment().get("NM_PORT");
  }

  /** The line that the plugin left among its logs. */
  public String logLine() {
    return read("crossfade.log");
  }

  /** The node's jar of patched classes on its class path. */
  public Path wovenJar() {
    return Stream.of(environment().get("CLASSPATH").split(":"))
        .filter(entry -> entry.contains("crossfade-patches"))
        .map(Path::of)
        .findFirst()
        .orElseThrow();
  }

  public List<String> arguments() {
    return read("arguments").lines().toList();
  }

  /** What {@code java VersionInfo} printed, with the JVM's properties. */
  public String java() {
    return read("java");
  }

  /** Asserts the runtime by name, by the classes really loaded, and by every jar in reach. */
  public Probe assertRanOn(String runtime, Distribution hadoop) {
    assertThat(environment()).containsEntry("CROSSFADE_RUNTIME", runtime);
    Pattern otherHome =
        Pattern.compile("/crossfade/hadoop-(?!" + Pattern.quote(hadoop.version()) + ")");
    assertThat(java())
        .contains("\nHadoop " + hadoop.version() + "\n")
        .doesNotContainPattern(otherHome);
    assertThat(environment().values()).noneMatch(value -> otherHome.matcher(value).find());
    assertThat(logLine()).startsWith("Crossfade: runtime " + runtime + " (").hasLineCount(1);
    return this;
  }

  public Probe assertRanOn(Distribution hadoop) {
    return assertRanOn(runtimeOf(hadoop), hadoop);
  }

  public static String runtimeOf(Distribution hadoop) {
    return "hadoop" + hadoop.version().charAt(0);
  }

  public boolean isAlive() {
    return process().isPresent();
  }

  public void kill() {
    process().orElseThrow().destroyForcibly();
  }

  private Optional<ProcessHandle> process() {
    return ProcessHandle.of(Long.parseLong(read("pid").trim()));
  }

  private String read(String name) {
    try {
      return Files.readString(directory.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
