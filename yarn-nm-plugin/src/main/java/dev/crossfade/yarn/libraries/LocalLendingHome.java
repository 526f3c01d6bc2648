package dev.crossfade.yarn.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.Settings;
import dev.crossfade.selector.libraries.LendingHome;
import dev.crossfade.selector.libraries.LibraryPlan;
import dev.crossfade.selector.libraries.OldLibraries;
import dev.crossfade.selector.libraries.Relocation;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.yarn.local.FileVersions;
import dev.crossfade.yarn.local.LocalRecord;
import dev.crossfade.yarn.node.NodeSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A {@link LendingHome} on a local disk, which the node has found intact. A record beside it names
 * its inputs, and holds its checksum and the packages that have moved.
 */
final class LocalLendingHome {
  private static final Logger LOG = LoggerFactory.getLogger(LocalLendingHome.class);

  final LendingRuntime runtime;
  private final FileVersions inputs;
  private final FileVersions files;

  private LocalLendingHome(LendingRuntime runtime, FileVersions inputs, FileVersions files) {
    this.runtime = runtime;
    this.inputs = inputs;
    this.files = files;
  }

  /** Writes it, unless an earlier start of the node has left it intact. */
  static LocalLendingHome ensure(Path directory, HadoopRuntime runtime, OldLibraries libraries)
      throws IOException {
    Path home = directory.resolve(runtime.name() + LendingRuntime.SUFFIX);
    Path record = Paths.get(home + ".checksum");
    List<Path> jars = LendingHome.inputsOf(runtime.home(), runtime.jars());
    List<Path> read = new ArrayList<>(runtime.jarsAndTheirDirectories());
    read.add(runtime.home().toolDirectory());
    read.addAll(jars);
    read.addAll(libraries.inputs());
    FileVersions inputs = FileVersions.of(read);
    // Another release of the plugin may write other jars.
    String fingerprint =
        inputs.fingerprint(FileVersions.of(NodeSettings.pluginJar()).fingerprint(""));

    Optional<String> kept = LocalRecord.read(record).filter(text -> text.startsWith(fingerprint));
    String text = kept.orElse("");
    if (!kept.isPresent() || !text.startsWith(headOf(fingerprint, home))) {
      Set<String> moved = write(home, runtime, libraries);
      text = headOf(fingerprint, home) + String.join(" ", moved);
      LocalRecord.write(record, text);
    }
    Set<String> roots = new HashSet<>(Settings.split(text.substring(text.indexOf('\n')), " "));
    List<Path> files = filesIn(home);
    files.removeIf(Files::isSymbolicLink);
    return new LocalLendingHome(
        new LendingRuntime(runtime, home, entriesOf(jars), Relocation.of(roots)),
        inputs,
        FileVersions.of(files));
  }

  /** Takes one {@code stat} for each jar. */
  boolean isCurrent() {
    return inputs.areCurrent() && files.areCurrent();
  }

  /** It keeps its name, as a running container may start another JVM. */
  private static Set<String> write(Path home, HadoopRuntime runtime, OldLibraries libraries)
      throws IOException {
    runtime.home().requireSameMinor();
    Path draft = Paths.get(home + ".new");
    Path replaced = Paths.get(home + ".old");
    delete(draft);
    delete(replaced);
    try (LibraryPlan plan = LibraryPlan.of(libraries, runtime.jars())) {
      LendingHome.write(
          Files.createDirectory(draft),
          runtime.home(),
          plan,
          Optional.of(LendingRuntime.wovenJarOf(home)));
      if (Files.exists(home)) {
        Files.move(home, replaced);
      }
      Files.move(draft, home);
      LOG.info(
          "Crossfade has prepared the libraries of Hadoop {} for old jobs on {}, in {}: {}",
          libraries.version(),
          runtime,
          home,
          plan.describe());
      return plan.movedPackages();
    } finally {
      delete(draft);
      delete(replaced);
    }
  }

  private static Set<String> entriesOf(List<Path> jars) {
    Set<String> entries = new HashSet<>();
    for (Path jar : jars) {
      entries.add(jar.toString());
      entries.add(jar.resolveSibling("*").toString());
    }
    return entries;
  }

  private static String headOf(String fingerprint, Path home) throws IOException {
    CRC32 checksum = new CRC32();
    for (Path file : filesIn(home)) {
      StringBuilder status = new StringBuilder(file.toString());
      if (Files.isSymbolicLink(file)) {
        status.append(Files.readSymbolicLink(file));
      } else {
        status.append(Files.getAttribute(file, "unix:mode"));
      }
      checksum.update(status.toString().getBytes(UTF_8));
      if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        checksum.update(Files.readAllBytes(file));
      }
    }
    return fingerprint + " " + checksum.getValue() + "\n";
  }

  /** Hadoop's and Commons IO's methods differ between releases in whether they follow a link. */
  private static void delete(Path tree) throws IOException {
    for (Path file : filesIn(tree)) {
      Files.delete(file);
    }
  }

  /** Each directory comes after its files. */
  private static List<Path> filesIn(Path tree) throws IOException {
    if (!Files.exists(tree, LinkOption.NOFOLLOW_LINKS)) {
      return new ArrayList<>();
    }
    try (Stream<Path> files = Files.walk(tree)) {
      return files.sorted(Comparator.reverseOrder()).collect(toList());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
