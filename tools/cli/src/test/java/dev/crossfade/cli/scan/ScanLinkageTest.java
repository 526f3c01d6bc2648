package dev.crossfade.cli.scan;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cli.Run;
import dev.crossfade.selector.Homes;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of change to a library of the runtime, as the scan reports it and as the JVM does. */
@TestInstance(Lifecycle.PER_CLASS)
class ScanLinkageTest {
  private Path directory;
  private List<String> changes;
  private Path job;
  private Run scan;
  private JsonNode findings;

  @BeforeAll
  void build(@TempDir Path temporary) throws Exception {
    directory = temporary;
    changes =
        Files.readAllLines(Path.of("src/test/resources/scan/changes.txt")).stream()
            .filter(line -> line.contains("|") && !line.startsWith("#"))
            .toList();
    makeHomeWithLibrary(0, "2.7.3");
    makeHomeWithLibrary(1, "3.3.6");
    job =
        compile(
            "job",
            "Job",
            i ->
                ("import library.c" + i + ".L; public class Job ")
                    + (part(i, 2).replaceFirst("\\{", "{ public void run() {") + "}"));
    scan = scan("--json", job);
    findings = new ObjectMapper().readTree(scan.out()).get("findings");
  }

  private String part(int change, int column) {
    return changes.get(change).split("\\|")[column];
  }

  private void makeHomeWithLibrary(int column, String version) throws IOException {
    Path home = Homes.apache(directory.resolve("home" + column), version);
    Files.copy(
        compile("library" + column, "L", i -> part(i, column)),
        home.resolve("share/hadoop/common/l.jar"));
  }

  /** A jar with one package for each change. */
  private Path compile(String name, String type, IntFunction<String> source) throws IOException {
    Path classes = directory.resolve(name + "/classes");
    List<Object> javac =
        new ArrayList<>(
            List.of("-proc:none", "-cp", directory.resolve("library0.jar"), "-d", classes));
    for (int i = 0; i < changes.size(); i++) {
      Path file =
          Files.createDirectories(directory.resolve(name + "/" + i)).resolve(type + ".java");
      String header = "package " + name.replaceAll("\\d", "") + ".c" + i + ";";
      javac.add(Files.writeString(file, header + source.apply(i)));
    }
    runTool("javac", javac);
    runTool("jar", List.of("cf", directory.resolve(name + ".jar"), "-C", classes, "."));
    return directory.resolve(name + ".jar");
  }

  private static void runTool(String name, List<Object> arguments) {
    String[] words = arguments.stream().map(Object::toString).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }

  @Test
  void itFindsWhatTheJvmThrowsAndNothingElse() throws Exception {
    Map<String, Set<String>> found = new TreeMap<>();
    Map<String, Set<String>> thrown = new TreeMap<>();
    for (int i = 0; i < changes.size(); i++) {
      String caller = "job.c" + i + ".Job";
      assertThat(errorOf(caller, "library0.jar")).as(changes.get(i)).isEmpty();
      thrown.put(changes.get(i), errorOf(caller, "library1.jar"));
      found.put(
          changes.get(i),
          findings
              .valueStream()
              .filter(finding -> finding.get("callers").has(caller))
              .map(finding -> finding.get("error").asText())
              .collect(toSet()));
    }

    assertThat(found).containsAllEntriesOf(thrown);
    assertThat(thrown.values().stream().distinct()).hasSize(8);
    assertThat(scan.exitCode()).isOne();
  }

  private Set<String> errorOf(String caller, String library) throws Exception {
    URL[] jars = {directory.resolve(library).toUri().toURL(), job.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(jars, null)) {
      Class<?> type = loader.loadClass(caller);
      type.getMethod("run").invoke(type.getConstructor().newInstance());
      return Set.of();
    } catch (InvocationTargetException e) {
      return Set.of(e.getCause().getClass().getSimpleName());
    } catch (LinkageError e) {
      return Set.of(e.getClass().getSimpleName());
    }
  }

  @Test
  void aNestedJarCountsAndAMalformedClassIsNamed() throws Exception {
    Path outer =
        jar(
            "outer.jar",
            Map.of("lib/inner.jar", Files.readAllBytes(job), "a/Bad\n.class", new byte[3]));

    Run run = scan(outer);

    assertThat(run.exitCode()).isOne();
    assertThat(run.out())
        .contains(
            "  library.c0.L is missing (NoClassDefFoundError)\n"
                + "      job.c0.Job in outer.jar!lib/inner.jar\n",
            ".L.f() now returns int (NoSuchMethodError)",
            "Malformed, and not checked\n  outer.jar!a/Bad\\n.class\n",
            "Faults: " + findings.size() + ".");
  }

  @Test
  void packagesWithNoFaultPass() throws Exception {
    Run narrowed = scan("--json", "--strict", "--package", "job.c9.*, job.c11", job);

    assertThat(narrowed.exitCode()).isZero();
    assertThat(new ObjectMapper().readTree(narrowed.out()).get("classesChecked").asInt())
        .isEqualTo(2);
  }

  @Test
  void whatCannotBeScannedIsRefused() throws Exception {
    Path text = Files.writeString(directory.resolve("page.jar"), "<html>");
    Path sources = jar("sources.jar", Map.of("A.java", new byte[1]));
    Path nested = jar("nested.jar", Map.of("lib/a.jar", new byte[1]));
    Path huge = jar("huge.jar", Map.of("A.class", new byte[17 << 20]));

    assertThat(refusal(directory.resolve("absent.jar"))).contains("is not a file or a directory");
    assertThat(refusal(text)).contains("'page.jar' is not a readable jar");
    assertThat(refusal(sources)).contains("found no class");
    assertThat(refusal(nested)).contains("'nested.jar!lib/a.jar' is not a readable jar");
    assertThat(refusal(huge)).contains("huge.jar!A.class exceeds the limit of 16 MiB");
    assertThat(
            refusalOf(
                Run.of("scan", "--from=" + directory, "--to=" + directory.resolve("home1"), job)))
        .contains("--from: ", "is not a Hadoop home");
    assertThat(refusal("--package=jobs", job)).contains("no class of its own in 'jobs'");
  }

  private String refusal(Object... arguments) {
    return refusalOf(scan(arguments));
  }

  private static String refusalOf(Run run) {
    assertThat(run.exitCode()).isOne();
    return run.err();
  }

  private Run scan(Object... arguments) {
    Stream<Object> command =
        Stream.of(
            "scan",
            "--no-old-libraries",
            "--from=" + directory.resolve("home0"),
            "--to=" + directory.resolve("home1"));
    return Run.of(Stream.concat(command, Stream.of(arguments)).toArray());
  }

  private Path jar(String name, Map<String, byte[]> files) throws IOException {
    return Files.write(directory.resolve(name), SmallHomes.jar(files));
  }
}
