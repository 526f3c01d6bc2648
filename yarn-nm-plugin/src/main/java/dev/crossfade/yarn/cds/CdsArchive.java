package dev.crossfade.yarn.cds;

import dev.crossfade.yarn.local.DerivedFile;
import dev.crossfade.yarn.local.FileVersions;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An archive on disk that was whole when the node read it. A JVM can crash on one that is not. */
final class CdsArchive {
  private final DerivedFile classes;
  private final DerivedFile classPathJar;

  /** Made again whenever any jar of the runtime changes, so it stands for them all. */
  private final FileVersions wovenJar;

  private CdsArchive(DerivedFile classes, DerivedFile classPathJar, FileVersions wovenJar) {
    this.classes = classes;
    this.classPathJar = classPathJar;
    this.wovenJar = wovenJar;
  }

  static @Nullable CdsArchive ifIntactIn(Path directory, String inputs, FileVersions wovenJar) {
    return DerivedFile.find(directory.resolve(CdsArchiveSpec.CLASS_PATH_JAR), inputs)
        .flatMap(
            classPathJar ->
                DerivedFile.find(directory.resolve(CdsArchiveSpec.ARCHIVE), inputs)
                    .map(classes -> new CdsArchive(classes, classPathJar, wovenJar)))
        .orElse(null);
  }

  Path file() {
    return classes.path();
  }

  Path classPathJar() {
    return classPathJar.path();
  }

  boolean isUnchanged() {
    return classes.isUnchanged() && classPathJar.isUnchanged() && wovenJar.areCurrent();
  }

  /** If not, a JVM must check it for itself. */
  boolean wasRecentlyVerified() {
    return classes.wasReadWithin(DerivedFile.RECHECK.multipliedBy(2));
  }
}
