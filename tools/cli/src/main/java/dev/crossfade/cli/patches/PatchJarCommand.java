package dev.crossfade.cli.patches;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.crossfade.agent.Patches;
import dev.crossfade.agent.offline.JarPatcher;
import dev.crossfade.cluster.home.Directories;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code crossfade patch-jar}. */
@Command(
    name = "patch-jar",
    sortOptions = false,
    description = {
      "Writes a copy of a jar with the agent's patches applied, for JVMs that cannot load the"
          + " agent.",
      "Given a directory, such as Hive's lib, it copies the directory and patches each jar in it."
    })
public final class PatchJarCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "IN",
      description = "The jar to patch, or a directory of jars.")
  private Path in = Paths.get("");

  @Parameters(
      index = "1",
      paramLabel = "OUT",
      description = "Where to write the copy. It must not exist yet.")
  private Path out = Paths.get("");

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description =
          "The Hadoop home that the jars will run with. It is needed only for jars that contain"
              + " classes of Hadoop itself.")
  private @Nullable Path home;

  @Option(
      names = "--off",
      paramLabel = "ID,ID",
      description = "Leaves out the patches with these ids.")
  private String off = "";

  @Override
  public Integer call() throws IOException {
    JarPatcher patcher = patcher(Patches.idsIn(off));
    Path parent = checkPaths();
    // A rename publishes the copy, so that a failure leaves none.
    Path temporary = Files.createTempDirectory(parent, ".crossfade-");
    try {
      Path staged = temporary.resolve("copy");
      Map<Path, Set<String>> applied = copyTo(staged, patcher);
      Files.move(staged, out);
      report(applied);
    } finally {
      Directories.delete(temporary);
    }
    return 0;
  }

  private JarPatcher patcher(Set<String> turnedOff) throws IOException {
    if (home == null) {
      return JarPatcher.forAnyHadoop3(
          Collections.singletonList(OwnJars.jarOf(Configuration.class)), turnedOff);
    }
    HadoopHome hadoop = HadoopHome.at(home);
    return JarPatcher.forHome(hadoop.jarsOn(hadoop.classPath()), turnedOff);
  }

  /** Returns the directory that the copy goes into. */
  private Path checkPaths() throws IOException {
    if (!Files.isRegularFile(in) && !Files.isDirectory(in)) {
      throw new CrossfadeException(Printable.quote(in.toString()) + " is not a jar or a directory");
    }
    if (Files.exists(out, LinkOption.NOFOLLOW_LINKS)) {
      throw new CrossfadeException(
          Printable.quote(out.toString())
              + " exists. Choose a path for the copy that does not exist yet");
    }
    Path parent = requireNonNull(out.toAbsolutePath().getParent());
    if (!Files.isDirectory(parent)) {
      throw new CrossfadeException(Printable.quote(parent.toString()) + " is not a directory");
    }
    if (parent.toRealPath().startsWith(in.toRealPath())) {
      throw new CrossfadeException("the copy cannot lie inside " + Printable.quote(in.toString()));
    }
    return parent;
  }

  /** Returns the patches that were applied to each jar. */
  private Map<Path, Set<String>> copyTo(Path staged, JarPatcher patcher) throws IOException {
    List<Path> files;
    // Vendors fill such directories with links, and some of those lead nowhere.
    try (Stream<Path> all = Files.walk(in, FileVisitOption.FOLLOW_LINKS)) {
      files = all.filter(Files::exists).sorted().collect(toList());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    if (files.stream().noneMatch(this::isJar)) {
      throw new CrossfadeException(Printable.quote(in.toString()) + " holds no jar");
    }
    Map<Path, Set<String>> applied = new LinkedHashMap<>();
    for (Path file : files) {
      Path copy = staged.resolve(in.relativize(file));
      if (isJar(file)) {
        applied.put(file, patcher.copy(file, copy));
      } else if (Files.isDirectory(file)) {
        Files.createDirectory(copy);
      } else {
        Files.copy(file, copy);
      }
    }
    return applied;
  }

  private boolean isJar(Path file) {
    return Files.isRegularFile(file)
        && (file.equals(in) || file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"));
  }

  private void report(Map<Path, Set<String>> applied) {
    PrintWriter report = spec.commandLine().getOut();
    int jars = applied.size();
    applied.values().removeIf(Set::isEmpty);
    applied.forEach(
        (jar, ids) ->
            report.println(
                Printable.line(jar.getFileName().toString()) + ": " + String.join(", ", ids)));
    report.printf(
        "Patched %d of %d %s into %s%n",
        applied.size(), jars, jars == 1 ? "jar" : "jars", Printable.line(out.toString()));
  }
}
