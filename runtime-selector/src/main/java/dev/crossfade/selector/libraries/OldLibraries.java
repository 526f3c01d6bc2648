package dev.crossfade.selector.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The third-party jars of one Hadoop 2, in its home or in a directory that has outlived it. */
public final class OldLibraries {
  /** The format, Hadoop's version, and then the jars' names in class path order. */
  private static final String INDEX = "libraries.txt";

  private static final String DEFAULTS = "hadoop-defaults.jar";
  private static final String FORMAT = "format 1";
  private static final String HADOOP = "hadoop ";

  private final HadoopVersion version;
  private final Source source;

  private interface Source {
    List<Path> jars() throws IOException;
  }

  private OldLibraries(HadoopVersion version, Source source) {
    if (version.line() != 2) {
      throw new CrossfadeException("Hadoop " + version + " is not a release of Hadoop 2");
    }
    this.version = version;
    this.source = source;
  }

  public static OldLibraries of(HadoopRuntime runtime) {
    return new OldLibraries(runtime.version(), runtime::jars);
  }

  public static OldLibraries of(HadoopHome home) {
    return new OldLibraries(home.version(), () -> home.jarsOn(home.classPath()));
  }

  public static boolean areKeptIn(Path directory) {
    return Files.exists(directory.resolve(INDEX));
  }

  /** Opens what {@link #keepIn} wrote, and refuses it if a jar is missing. */
  public static OldLibraries keptIn(Path directory) {
    List<String> lines;
    try {
      lines =
          Settings.split(new String(Files.readAllBytes(directory.resolve(INDEX)), UTF_8), "\\R");
    } catch (IOException e) {
      throw new CrossfadeException(
          String.format(
              "%s has no readable %s. Make the directory with 'crossfade old-libraries keep'",
              Printable.quote(directory.toString()), INDEX),
          e);
    }
    if (lines.size() < 2 || !lines.get(0).equals(FORMAT) || !lines.get(1).startsWith(HADOOP)) {
      throw new CrossfadeException(
          directory.resolve(INDEX) + " is not in " + FORMAT + ", which this release reads");
    }
    List<Path> jars = new ArrayList<>();
    for (String name : lines.subList(2, lines.size())) {
      Path jar = directory.toAbsolutePath().resolve(name);
      if (!Files.isRegularFile(jar)) {
        throw new CrossfadeException(
            Printable.quote(jar.toString()) + " is missing. Copy the whole directory again");
      }
      jars.add(jar);
    }
    return new OldLibraries(HadoopVersion.of(lines.get(1).substring(HADOOP.length())), () -> jars);
  }

  /** The Hadoop that they came with. */
  public HadoopVersion version() {
    return version;
  }

  /** The files that they are chosen from, Hadoop's own jars included. */
  public List<Path> inputs() throws IOException {
    return source.jars().stream().filter(Files::isRegularFile).collect(toList());
  }

  /**
   * Copies them all into an empty directory, as a later Hadoop may drop more. Returns their names.
   */
  public List<String> keepIn(Path directory) throws IOException {
    List<String> names = new ArrayList<>();
    try (JarSet libraries = open()) {
      for (JarIndex jar : libraries.jars) {
        String name = FileNames.unusedAmong(names, jar.fileName());
        Files.copy(jar.path, directory.resolve(name));
        names.add(name);
      }
    }
    try (ZipOutputStream jar =
        new ZipOutputStream(Files.newOutputStream(directory.resolve(DEFAULTS)))) {
      for (Map.Entry<String, byte[]> file : defaults().entrySet()) {
        jar.putNextEntry(new ZipEntry(file.getKey()));
        jar.write(file.getValue());
      }
    }
    names.add(DEFAULTS);
    Files.write(
        directory.resolve(INDEX),
        Stream.concat(Stream.of(FORMAT, HADOOP + version), names.stream()).collect(toList()),
        UTF_8);
    return Collections.unmodifiableList(names);
  }

  /** By name, the content of each of Hadoop 2's files of defaults. */
  Map<String, byte[]> defaults() throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    for (Path path : inputs()) {
      if (String.valueOf(path.getFileName()).startsWith("hadoop-")) {
        try (JarIndex jar = new JarIndex(path)) {
          DroppedDefaults.FILES.stream()
              .filter(jar.files()::contains)
              .forEach(file -> files.computeIfAbsent(file, jar::read));
        }
      }
    }
    return files;
  }

  JarSet open() throws IOException {
    List<Path> libraries = new ArrayList<>();
    for (Path path : inputs()) {
      try (JarIndex jar = new JarIndex(path)) {
        if (!jar.classes.isEmpty() && jar.classes.stream().noneMatch(OldLibraries::isNoLibrary)) {
          libraries.add(path);
        }
      }
    }
    return new JarSet(libraries);
  }

  private static boolean isNoLibrary(String name) {
    return name.startsWith(Packages.HADOOP) || name.startsWith("dev/crossfade/");
  }
}
