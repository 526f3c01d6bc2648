package dev.crossfade.yarn.cds;

import dev.crossfade.yarn.local.DerivedFile;
import dev.crossfade.yarn.local.FileVersions;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An archive on disk that was whole when the node read it. A JVM can crash on one that is not. */
final class CdsArchive {
  private final DerivedFile classes;
  private final DerivedFile front;

  /** Made again whenever any jar of the runtime changes, so it stands for them all. */
  private final FileVersions wovenJar;

  private CdsArchive(DerivedFile classes, DerivedFile front, FileVersions wovenJar) {
    this.classes = classes;
    this.front = front;
    this.wovenJar = wovenJar;
  }

  static @Nullable CdsArchive ifWholeIn(Path folder, String inputs, FileVersions wovenJar) {
    return DerivedFile.find(folder.resolve(CdsArchiveSpec.FRONT), inputs)
        .flatMap(
            front ->
                DerivedFile.find(folder.resolve(CdsArchiveSpec.ARCHIVE), inputs)
                    .map(classes -> new CdsArchive(classes, front, wovenJar)))
        .orElse(null);
  }

  Path file() {
    return classes.path();
  }

  Path front() {
    return front.path();
  }

  boolean isUnchanged() {
    return classes.isUnchanged() && front.isUnchanged() && wovenJar.areCurrent();
  }

  /** If not, a JVM must check it for itself. */
  boolean wasJustFoundWhole() {
    return classes.wasReadWithin(DerivedFile.RECHECK.multipliedBy(2));
  }
}
