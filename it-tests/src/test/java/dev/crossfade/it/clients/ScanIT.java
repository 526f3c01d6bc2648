package dev.crossfade.it.clients;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cli.Crossfade;
import dev.crossfade.it.engines.Sources;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.SubmittedJob;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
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
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of change to a library of the runtime, judged by the scan and by the JVM. */
@TestInstance(Lifecycle.PER_CLASS)
class ScanIT {
  private Path directory;
  private List<String> changes;
  private Path job;
  private List<String> homes;
  private Scan scan;

  @BeforeAll
  void build(@TempDir Path temporary) throws Exception {
    directory = temporary;
    changes =
        Files.readAllLines(Path.of("src/test/resources/scan/changes.txt")).stream()
            .filter(line -> line.contains("|") && !line.startsWith("#"))
            .toList();
    homes = List.of("--from=" + homeWithLibrary(0), "--to=" + homeWithLibrary(1));
    job =
        compile(
            "job",
            "Job",
            i ->
                ("import library.c" + i + ".L; public class Job ")
                    + (part(i, 2).replaceFirst("\\{", "{ public void run() {") + "}"));
    scan = Scan.of(homes, job);
  }

  private String part(int change, int column) {
    return changes.get(change).split("\\|")[column];
  }

  private Path homeWithLibrary(int column) throws IOException {
    Path home = Hadoops.splitCopy(Hadoops.OLD, directory.resolve("home" + column));
    Files.copy(compile("library" + column, "L", i -> part(i, column)), home.resolve("lib/l.jar"));
    return home;
  }

  /** A jar with one package for each change. */
  private Path compile(String name, String type, IntFunction<String> source) throws IOException {
    List<Path> files = new ArrayList<>();
    for (int i = 0; i < changes.size(); i++) {
      Path file =
          Files.createDirectories(directory.resolve(name + "/" + i)).resolve(type + ".java");
      String header = "package " + name.replaceAll("\\d", "") + ".c" + i + ";";
      files.add(Files.writeString(file, header + source.apply(i)));
    }
    Path classes = directory.resolve(name + "/classes");
    Sources.run(
        "javac", "-proc:none", "-cp", directory.resolve("library0.jar"), "-d", classes, files);
    Sources.run("jar", "cf", directory.resolve(name + ".jar"), "-C", classes, ".");
    return directory.resolve(name + ".jar");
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
          scan.about(caller).stream().map(f -> f.get("error").asText()).collect(toSet()));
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
        Scan.jar(
            directory.resolve("outer.jar"),
            Map.of("lib/inner.jar", Files.readAllBytes(job), "a/Bad\n.class", new byte[3]));

    Cli run = Cli.run("scan", homes.get(0), homes.get(1), outer.toString());

    assertThat(run.exitCode()).isOne();
    assertThat(run.out())
        .contains(
            "  library.c0.L is missing (NoClassDefFoundError)\n"
                + "      job.c0.Job in outer.jar!lib/inner.jar\n",
            ".L.f() now returns int (NoSuchMethodError)",
            "Malformed, and not checked\n  outer.jar!a/Bad\\n.class\n",
            "Faults: " + scan.json().get("findings").size() + ".");
  }

  @Test
  void packagesWithNoFaultPass() throws Exception {
    Scan narrowed = Scan.of(homes, "--strict", "--package", "job.c9.*, job.c11", job);

    assertThat(narrowed.exitCode()).isZero();
    assertThat(narrowed.json().get("classesChecked").asInt()).isEqualTo(2);
  }

  @Test
  void whatCannotBeScannedIsRefused() throws Exception {
    Path text = Files.writeString(directory.resolve("page.jar"), "<html>");
    Path sources = Scan.jar(directory.resolve("sources.jar"), Map.of("A.java", new byte[1]));
    Path nested = Scan.jar(directory.resolve("nested.jar"), Map.of("lib/a.jar", new byte[1]));
    Path huge = Scan.jar(directory.resolve("huge.jar"), Map.of("A.class", new byte[17 << 20]));

    assertThat(refusal(directory.resolve("absent.jar"))).contains("is no file or folder");
    assertThat(refusal(text)).contains("'page.jar' is not a readable jar");
    assertThat(refusal(sources)).contains("found no class");
    assertThat(refusal(nested)).contains("'nested.jar!lib/a.jar' is not a readable jar");
    assertThat(refusal(huge)).contains("huge.jar!A.class passes the limit of 16 MiB");
    assertThat(refusal("--from=" + directory, job)).contains("--from: ", "is not a Hadoop home");
    assertThat(refusal("--package=jobs", job)).contains("no class of its own in 'jobs'");
  }

  private static String refusal(Object... arguments) {
    StringWriter err = new StringWriter();
    String[] words = SubmittedJob.options("scan", List.of(arguments)).toArray(String[]::new);
    assertThat(Crossfade.commandLine().setErr(new PrintWriter(err, true)).execute(words)).isOne();
    return err.toString();
  }
}
