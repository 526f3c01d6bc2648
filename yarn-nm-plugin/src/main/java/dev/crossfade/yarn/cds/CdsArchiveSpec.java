package dev.crossfade.yarn.cds;

import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.libraries.Relocation;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.yarn.local.ChildJvm;
import dev.crossfade.yarn.local.FileVersions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.hadoop.fs.FileUtil;

/**
 * What one class data sharing archive is made from, and how it is made.
 *
 * <p>The JVM accepts an archive only if the class path begins with the archive's jars, and with no
 * directory. So a container's class path begins with an empty jar whose manifest names its two
 * directories. Class loaders follow those URLs, which keeps the original order, while the JVM's
 * check treats them as missing files.
 */
final class CdsArchiveSpec {
  /**
   * Twenty times HotSpot's defaults. With those, the optimizing compiler spends as long as the task
   * on code that only its start runs. Code that stays hot gets there within milliseconds anyway.
   */
  static final List<String> C2_THRESHOLDS =
      Arrays.asList(
          "-XX:Tier4InvocationThreshold=100000",
          "-XX:Tier4MinInvocationThreshold=12000",
          "-XX:Tier4CompileThreshold=300000",
          "-XX:Tier4BackEdgeThreshold=800000");

  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  final Path wovenJar;

  private final HadoopRuntime runtime;
  private final Path confDir;
  private final List<String> entries;
  private final Relocation relocation;

  CdsArchiveSpec(
      Path wovenJar,
      HadoopRuntime runtime,
      Path confDir,
      List<String> entries,
      Relocation relocation) {
    this.relocation = relocation;
    this.wovenJar = wovenJar;
    this.runtime = runtime;
    this.confDir = confDir;
    this.entries = entries;
  }

  /** The directory in which archives are kept. */
  Path parentDirectory() {
    return requireNonNull(wovenJar.getParent());
  }

  /** Changes with any jar, and with the JDK. */
  String fingerprint() throws IOException {
    List<Path> files = runtime.home().jarsAndDirectoriesOn(entries);
    files.add(runtime.jdk().home().resolve("lib/modules"));
    return FileVersions.of(files).fingerprint(toString() + CdsClassList.DIGEST);
  }

  /** Fills an empty directory. The JVM loads the listed classes, and runs none of their code. */
  void createIn(Path directory) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(Attributes.Name.CLASS_PATH, "file:./ " + confDir.toFile().toURI());
    new JarOutputStream(
            Files.newOutputStream(directory.resolve(CdsArchive.CLASS_PATH_JAR)), manifest)
        .close();
    Path list =
        Files.write(
            directory.resolve("classes"),
            CdsClassList.forJava(runtime.jdk().release(), relocation));
    // A JVM that does not know these options fails here, and so no container is given them.
    List<String> arguments = new ArrayList<>(C2_THRESHOLDS);
    Collections.addAll(
        arguments,
        "-Xshare:dump",
        "-Xmx256m",
        "-XX:SharedClassListFile=" + list,
        "-XX:SharedArchiveFile=" + CdsArchive.FILE_NAME,
        "-cp",
        CdsArchive.CLASS_PATH_JAR + ":" + String.join(":", entries));
    ChildJvm.run(runtime.jdk().home(), arguments, directory.resolve("output"), TIMEOUT);
    Files.delete(list);
    for (File file : FileUtil.listFiles(directory.toFile())) {
      Files.setPosixFilePermissions(file.toPath(), PosixFilePermissions.fromString("r--r--r--"));
    }
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  /** The text also identifies the archive, so a change to it makes every archive again. */
  @Override
  public String toString() {
    return runtime + " with " + confDir + ":" + String.join(":", entries);
  }
}
