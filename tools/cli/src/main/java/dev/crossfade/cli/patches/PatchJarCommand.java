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
      "Writes a copy of a jar with the agent's patches in it, for JVMs that cannot take the agent.",
      "Given a folder, such as Hive's lib, it copies the folder and patches each jar."
    })
public final class PatchJarCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "IN", description = "A jar, or a folder of jars.")
  private Path in = Paths.get("");

  @Parameters(index = "1", paramLabel = "OUT", description = "The copy. It must not exist yet.")
  private Path out = Paths.get("");

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "A Hadoop home. Only jars with classes of Hadoop itself need it.")
  private @Nullable Path home;

  @Option(names = "--off", paramLabel = "ID,ID", description = "Patches to leave out.")
  private String off = "";

  @Override
  public Integer call() throws IOException {
    JarPatcher patcher = patcher(Patches.idsIn(off));
    Path parent = checkPaths();
    // A rename publishes the copy, so that a failure leaves none.
    Path drafts = Files.createTempDirectory(parent, ".crossfade-");
    try {
      Path draft = drafts.resolve("copy");
      Map<Path, Set<String>> gains = copyTo(draft, patcher);
      Files.move(draft, out);
      report(gains);
    } finally {
      Directories.delete(drafts);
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

  /** Returns the folder that the copy goes into. */
  private Path checkPaths() throws IOException {
    if (!Files.isRegularFile(in) && !Files.isDirectory(in)) {
      throw new CrossfadeException(Printable.quote(in.toString()) + " is not a jar or a folder");
    }
    if (Files.exists(out, LinkOption.NOFOLLOW_LINKS)) {
      throw new CrossfadeException(
          Printable.quote(out.toString()) + " exists. Give the copy a name of its own");
    }
    Path parent = requireNonNull(out.toAbsolutePath().getParent());
    if (!Files.isDirectory(parent)) {
      throw new CrossfadeException(Printable.quote(parent.toString()) + " is not a folder");
    }
    if (parent.toRealPath().startsWith(in.toRealPath())) {
      throw new CrossfadeException("the copy cannot lie inside " + Printable.quote(in.toString()));
    }
    return parent;
  }

  /** Returns the patches that each jar gained. */
  private Map<Path, Set<String>> copyTo(Path draft, JarPatcher patcher) throws IOException {
    List<Path> files;
    // Vendors fill such folders with links, and some of those lead nowhere.
    try (Stream<Path> all = Files.walk(in, FileVisitOption.FOLLOW_LINKS)) {
      files = all.filter(Files::exists).sorted().collect(toList());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    if (files.stream().noneMatch(this::isJar)) {
      throw new CrossfadeException(Printable.quote(in.toString()) + " holds no jar");
    }
    Map<Path, Set<String>> gains = new LinkedHashMap<>();
    for (Path file : files) {
      Path copy = draft.resolve(in.relativize(file));
      if (isJar(file)) {
        gains.put(file, patcher.copy(file, copy));
      } else if (Files.isDirectory(file)) {
        Files.createDirectory(copy);
      } else {
        Files.copy(file, copy);
      }
    }
    return gains;
  }

  private boolean isJar(Path file) {
    return Files.isRegularFile(file)
        && (file.equals(in) || file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"));
  }

  private void report(Map<Path, Set<String>> gains) {
    PrintWriter report = spec.commandLine().getOut();
    int jars = gains.size();
    gains.values().removeIf(Set::isEmpty);
    gains.forEach(
        (jar, ids) ->
            report.println(
                Printable.line(jar.getFileName().toString()) + ": " + String.join(", ", ids)));
    report.printf(
        "Patched %d of %d %s into %s%n",
        gains.size(), jars, jars == 1 ? "jar" : "jars", Printable.line(out.toString()));
  }
}
