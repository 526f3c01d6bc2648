package dev.crossfade.yarn.libraries;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.libraries.OldLibraries;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.yarn.local.LocalDirectories;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The node's runtimes that lend libraries. Each is written when a container first needs it. */
public final class LendingRuntimes {
  private final Optional<OldLibraries> libraries;
  private final LocalDirectories directories;
  private final Map<String, LocalLendingHome> byRuntime = new ConcurrentHashMap<>();

  public LendingRuntimes(Optional<OldLibraries> libraries, LocalDirectories directories) {
    this.libraries = libraries;
    this.directories = directories;
  }

  /**
   * For a launch. It writes the files if they are missing, or have been found to have changed.
   *
   * @param pinned the Hadoop 2 whose libraries the application has on its other nodes
   * @throws CrossfadeException if the container cannot have them
   */
  public LendingRuntime of(HadoopRuntime runtime, HadoopVersion pinned) {
    OldLibraries source =
        libraries
            .filter(present -> present.version().sameMinorAs(pinned))
            .orElseThrow(() -> lacking(pinned));
    return current(runtime).orElseGet(() -> renew(runtime, source)).runtime;
  }

  /** For a timer. It looks at every jar, and leaves the writing to the next launch. */
  public void forgetChanged() {
    byRuntime.forEach(
        (name, home) -> {
          if (!home.isCurrent()) {
            // Not one that a launch has written meanwhile.
            byRuntime.remove(name, home);
          }
        });
  }

  private CrossfadeException lacking(HadoopVersion pinned) {
    return new CrossfadeException(
        String.format(
            "it borrows the libraries of Hadoop %s, and this node has %s. Set %s to a copy of them",
            pinned,
            libraries.map(other -> "those of " + other.version()).orElse("none"),
            Names.OLD_LIBRARIES_DIR));
  }

  private Optional<LocalLendingHome> current(HadoopRuntime runtime) {
    return Optional.ofNullable(byRuntime.get(runtime.name())).filter(LocalLendingHome::exists);
  }

  private synchronized LocalLendingHome renew(HadoopRuntime runtime, OldLibraries source) {
    List<String> failures = new ArrayList<>();
    Optional<LocalLendingHome> home = current(runtime);
    if (!home.isPresent()) {
      home =
          directories.onFirstDisk(
              directory -> LocalLendingHome.ensure(directory, runtime, source), failures);
    }
    LocalLendingHome present =
        home.orElseThrow(
            () -> new CrossfadeException(LocalDirectories.describe("the old libraries", failures)));
    byRuntime.put(runtime.name(), present);
    return present;
  }
}
