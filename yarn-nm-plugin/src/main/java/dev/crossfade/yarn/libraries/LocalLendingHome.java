package dev.crossfade.yarn.libraries;

import dev.crossfade.selector.Settings;
import dev.crossfade.selector.libraries.LendingHome;
import dev.crossfade.selector.libraries.LibraryPlan;
import dev.crossfade.selector.libraries.OldLibraries;
import dev.crossfade.selector.libraries.Relocation;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.yarn.local.DerivedFile;
import dev.crossfade.yarn.local.FileVersions;
import dev.crossfade.yarn.node.NodeSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A {@link LendingHome} on a local disk, with the jars that it was made from. */
final class LocalLendingHome {
  private static final Logger LOG = LoggerFactory.getLogger(LocalLendingHome.class);

  final LendingRuntime runtime;
  private final FileVersions inputs;
  private final DerivedFile files;

  private LocalLendingHome(LendingRuntime runtime, FileVersions inputs, DerivedFile files) {
    this.runtime = runtime;
    this.inputs = inputs;
    this.files = files;
  }

  /** Writes it, unless an earlier start of the node has left it intact. */
  static LocalLendingHome ensure(Path directory, HadoopRuntime runtime, OldLibraries libraries)
      throws IOException {
    Path home = directory.resolve(runtime.name() + LendingRuntime.SUFFIX);
    List<Path> jars = LendingHome.inputsOf(runtime.home(), runtime.jars());
    List<Path> read = new ArrayList<>(runtime.jarsAndTheirDirectories());
    read.add(runtime.home().toolDirectory());
    read.addAll(jars);
    read.addAll(libraries.inputs());
    FileVersions inputs = FileVersions.of(read);
    // Another release of the plugin may write other jars.
    String fingerprint =
        inputs.fingerprint(FileVersions.of(NodeSettings.pluginJar()).fingerprint(""));

    DerivedFile files =
        DerivedFile.ensureDirectory(
            home, fingerprint, draft -> write(draft, home, runtime, libraries));
    Relocation relocation = Relocation.of(new HashSet<>(Settings.split(files.note, " ")));
    return new LocalLendingHome(
        new LendingRuntime(runtime, home, entriesOf(jars), relocation), inputs, files);
  }

  /** For a launch. Takes one {@code stat}. */
  boolean exists() {
    return Files.isDirectory(files.path);
  }

  /** For a timer. Takes one {@code stat} for each jar. */
  boolean isCurrent() {
    return inputs.areCurrent() && files.isUnchanged();
  }

  /** Returns the packages that have moved. */
  private static String write(Path draft, Path home, HadoopRuntime runtime, OldLibraries libraries)
      throws IOException {
    runtime.home().requireSameMinor();
    try (LibraryPlan plan = LibraryPlan.of(libraries, runtime.jars())) {
      LendingHome.write(draft, runtime.home(), plan, Optional.of(LendingRuntime.wovenJarOf(home)));
      LOG.info(
          "Crossfade has prepared the libraries of Hadoop {} for old jobs on {}, in {}: {}",
          libraries.version(),
          runtime,
          home,
          plan.describe());
      return String.join(" ", plan.movedPackages());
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
}
