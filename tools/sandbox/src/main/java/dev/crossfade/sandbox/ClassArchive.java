package dev.crossfade.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.crossfade.cluster.home.Directories;
import dev.crossfade.cluster.home.Distribution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * A class data sharing archive of one Hadoop on one JDK, from which daemons and clients start
 * sooner. Only Crossfade's own tests, which start hundreds of JVMs, make and use them.
 *
 * <p>The JVM accepts an archive only if the class path begins with the archive's jars. So the
 * entries that come before Hadoop's are named in the manifest of an empty first jar, which class
 * loaders follow and the JVM's check does not.
 */
public final class ClassArchive {
  /** The system property that names the directory of archives. Without it, none is used. */
  public static final String DIRECTORY = "crossfade.sandbox.archives";

  private static final String ARCHIVE = "classes.jsa";
  private static final String LIST = "classes.txt";

  /** The JVM checks this jar's size and time, so it only points to the one that differs. */
  private static final String FIRST_JAR = "first.jar";

  private static final String ENTRIES_JAR = "entries.jar";

  private final Path javaHome;
  private final String hadoopClassPath;
  private final Path directory;

  public ClassArchive(Path archives, Path javaHome, Distribution hadoop) {
    this.javaHome = javaHome;
    this.hadoopClassPath = String.join(":", hadoop.classPath());
    UUID key = UUID.nameUUIDFromBytes((javaHome + ":" + hadoopClassPath).getBytes(UTF_8));
    this.directory = archives.resolve(hadoop.version() + "-" + key);
  }

  /** The archive for a JVM that has these entries ahead of Hadoop's on its class path. */
  static Optional<ClassArchive> find(Path javaHome, Distribution hadoop, List<Path> entries)
      throws IOException {
    String archives = System.getProperty(DIRECTORY);
    if (archives == null) {
      return Optional.empty();
    }
    ClassArchive archive = new ClassArchive(Paths.get(archives), javaHome, hadoop);
    return archive.exists() && !archive.hidesClassesOf(entries)
        ? Optional.of(archive)
        : Optional.empty();
  }

  private boolean exists() {
    return Files.isDirectory(directory);
  }

  /** An archived class wins over any other of its name. */
  private boolean hidesClassesOf(List<Path> entries) throws IOException {
    Set<String> archived = new HashSet<>();
    Files.readAllLines(directory.resolve(LIST)).forEach(name -> archived.add(name + ".class"));
    for (Path entry : entries) {
      if (Files.isDirectory(entry)) {
        try (Stream<Path> files = Files.walk(entry)) {
          if (files.anyMatch(file -> archived.contains(entry.relativize(file).toString()))) {
            return true;
          }
        }
      } else if (Files.exists(entry)) {
        try (ZipFile jar = new ZipFile(entry.toFile())) {
          if (jar.stream().anyMatch(file -> archived.contains(file.getName()))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /**
   * Prepares a JVM's working directory, and returns its options. The entries come again at the end
   * of the class path, for code that passes it on.
   */
  List<String> optionsIn(Path workingDirectory, List<Path> entries) throws IOException {
    Files.copy(
        directory.resolve(FIRST_JAR),
        workingDirectory.resolve(FIRST_JAR),
        StandardCopyOption.COPY_ATTRIBUTES);
    writeJar(
        workingDirectory.resolve(ENTRIES_JAR),
        entries.stream().map(entry -> entry.toFile().toURI().toString()).collect(joining(" ")));
    return Arrays.asList(
        "-XX:SharedArchiveFile=" + directory.resolve(ARCHIVE),
        "-cp",
        String.join(
            ":",
            FIRST_JAR,
            hadoopClassPath,
            entries.stream().map(Path::toString).collect(joining(":"))));
  }

  /**
   * Makes the archive unless it exists.
   *
   * @param classes the lines of a {@code -XX:SharedClassListFile}. The JVM skips what Hadoop lacks.
   */
  public void create(List<String> classes) throws IOException {
    if (exists()) {
      return;
    }
    Path draft = Files.createDirectories(directory.resolveSibling("partial-" + UUID.randomUUID()));
    try {
      Files.write(draft.resolve(LIST), classes);
      writeJar(draft.resolve(FIRST_JAR), "file:./" + ENTRIES_JAR);
      Path log = draft.resolve("dump.log");
      Process dump =
          new ProcessBuilder(
                  javaHome.resolve("bin/java").toString(),
                  "-Xshare:dump",
                  "-Xmx512m",
                  "-XX:+UseSerialGC",
                  "-XX:SharedClassListFile=" + LIST,
                  "-XX:SharedArchiveFile=" + ARCHIVE,
                  "-cp",
                  FIRST_JAR + ":" + hadoopClassPath)
              .directory(draft.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      new JavaProcess(dump, log).succeed();
      Files.move(draft, directory, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      // Another process may have made it first.
      if (!exists()) {
        throw e;
      }
    } finally {
      Directories.delete(draft);
    }
  }

  private static void writeJar(Path jar, String classPath) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, classPath);
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
  }
}
