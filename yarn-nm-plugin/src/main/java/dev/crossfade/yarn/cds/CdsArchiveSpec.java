package dev.crossfade.yarn.cds;

import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.yarn.local.DerivedFile;
import dev.crossfade.yarn.local.FileVersions;
import dev.crossfade.yarn.patch.HelperJvm;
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
 * What one archive of classes is made from, and its making.
 *
 * <p>The JVM takes an archive only if the class path begins with the archive's jars, and with no
 * folder. So a container gets a front: an empty jar whose manifest names its two folders. Class
 * loaders follow those URLs and keep the order of old. The JVM's check takes them for missing
 * files.
 */
final class CdsArchiveSpec {
  /** It is not called a jar, which keeps it out of {@code $PWD/*}. */
  static final String FRONT = ".crossfade-classpath";

  static final String ARCHIVE = "classes.jsa";

  /**
   * Twenty times HotSpot's defaults. With those, the optimizing compiler spends as long as the task
   * on code that only its start runs. Code that stays hot gets there within milliseconds anyway.
   */
  static final List<String> LATER_OPTIMIZER =
      Arrays.asList(
          "-XX:Tier4InvocationThreshold=100000",
          "-XX:Tier4MinInvocationThreshold=12000",
          "-XX:Tier4CompileThreshold=300000",
          "-XX:Tier4BackEdgeThreshold=800000");

  private static final Duration LIMIT = Duration.ofMinutes(5);

  final Path wovenJar;

  private final HadoopRuntime runtime;
  private final Path confDir;
  private final List<String> entries;

  CdsArchiveSpec(Path wovenJar, HadoopRuntime runtime, Path confDir, List<String> entries) {
    this.wovenJar = wovenJar;
    this.runtime = runtime;
    this.confDir = confDir;
    this.entries = entries;
  }

  /** The folder in which archives are kept. */
  Path shelf() {
    return requireNonNull(wovenJar.getParent());
  }

  /** Changes with any jar, and with the JDK. */
  String fingerprint() throws IOException {
    List<Path> files = runtime.home().jarsAndDirectoriesOn(entries);
    files.add(runtime.jdk().home().resolve("lib/modules"));
    return FileVersions.of(files).fingerprint(toString() + ClassList.DIGEST);
  }

  /** Fills an empty folder. The JVM loads the listed classes, and runs none of their code. */
  void makeIn(Path folder, String inputs) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(Attributes.Name.CLASS_PATH, "file:./ " + confDir.toFile().toURI());
    new JarOutputStream(Files.newOutputStream(folder.resolve(FRONT)), manifest).close();
    Path list = Files.write(folder.resolve("classes"), ClassList.forJava(runtime.jdk().release()));
    // A JVM that does not know these options fails here, and so no container is given them.
    List<String> arguments = new ArrayList<>(LATER_OPTIMIZER);
    Collections.addAll(
        arguments,
        "-Xshare:dump",
        "-Xmx256m",
        "-XX:SharedClassListFile=" + list,
        "-XX:SharedArchiveFile=" + ARCHIVE,
        "-cp",
        FRONT + ":" + String.join(":", entries));
    HelperJvm.run(runtime.jdk().home(), arguments, folder.resolve("output"), LIMIT);
    Files.delete(list);
    DerivedFile.seal(folder.resolve(FRONT), inputs);
    DerivedFile.seal(folder.resolve(ARCHIVE), inputs);
    for (File file : FileUtil.listFiles(folder.toFile())) {
      Files.setPosixFilePermissions(file.toPath(), PosixFilePermissions.fromString("r--r--r--"));
    }
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  /** Also its identity. */
  @Override
  public String toString() {
    return runtime + " with " + confDir + ":" + String.join(":", entries);
  }
}
