package dev.crossfade.yarn.cds;

import dev.crossfade.yarn.local.DerivedFile;
import dev.crossfade.yarn.local.FileVersions;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An archive on disk that was intact when the node read it. A damaged one can crash a JVM. */
final class CdsArchive {
  /** Its name does not end in {@code .jar}, which keeps it out of {@code $PWD/*}. */
  static final String CLASS_PATH_JAR = ".crossfade-classpath";

  static final String FILE_NAME = "classes.jsa";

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
    return DerivedFile.find(directory.resolve(CLASS_PATH_JAR), inputs)
        .flatMap(
            classPathJar ->
                DerivedFile.find(directory.resolve(FILE_NAME), inputs)
                    .map(classes -> new CdsArchive(classes, classPathJar, wovenJar)))
        .orElse(null);
  }

  /** Records the checksums of an archive that has just been made. */
  static CdsArchive recordIn(Path directory, String inputs, FileVersions wovenJar)
      throws IOException {
    return new CdsArchive(
        DerivedFile.recordChecksum(directory.resolve(FILE_NAME), inputs),
        DerivedFile.recordChecksum(directory.resolve(CLASS_PATH_JAR), inputs),
        wovenJar);
  }

  Path file() {
    return classes.path;
  }

  Path classPathJar() {
    return classPathJar.path;
  }

  boolean isUnchanged() {
    return classes.isUnchanged() && classPathJar.isUnchanged() && wovenJar.areCurrent();
  }

  /** If not, a JVM must check it for itself. */
  boolean wasRecentlyVerified() {
    return classes.wasReadWithin(DerivedFile.RECHECK.multipliedBy(2));
  }
}
