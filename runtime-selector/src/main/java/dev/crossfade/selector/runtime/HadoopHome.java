package dev.crossfade.selector.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * One installed Hadoop, in the Apache layout or in a vendor's split layout. Links are resolved
 * once, so that repointing {@code /opt/hadoop} does not change a runtime under its applications.
 */
public final class HadoopHome {
  private final Map<HadoopComponent, Path> homes = new EnumMap<>(HadoopComponent.class);
  private final Map<HadoopComponent, Path> jarDirectories = new EnumMap<>(HadoopComponent.class);
  private final Map<HadoopComponent, Path> markerJars = new ConcurrentHashMap<>();
  private final HadoopVersion version;
  private final int minJavaRelease;

  private HadoopHome(Path directory) throws IOException {
    boolean apache =
        Files.isDirectory(directory.resolve(HadoopComponent.COMMON.apacheJarDirectory()));
    Path common = apache ? directory : splitCommonHome(directory);
    for (HadoopComponent component : HadoopComponent.values()) {
      Path home =
          apache || component == HadoopComponent.COMMON
              ? common
              : common.resolveSibling(component.splitDirectory());
      Path jars = apache ? home.resolve(component.apacheJarDirectory()) : home;
      if (jarsOf(component, jars).isEmpty()) {
        throw new CrossfadeException(
            String.format(
                "%s is not a complete Hadoop home: %s has no %s jar",
                directory, jars, component.markerArtifact()));
      }
      homes.put(component, home.toRealPath());
      jarDirectories.put(component, jars.toRealPath());
      markerJars.put(component, jarsOf(component, jars.toRealPath()).get(0));
    }
    version = readVersion(jarDirectory(HadoopComponent.COMMON));
    minJavaRelease = readMinJavaRelease(requireNonNull(markerJars.get(HadoopComponent.COMMON)));
  }

  /**
   * Finds the Hadoop in a directory: an Apache home, the {@code hadoop} directory of a split
   * layout, or the directory above that.
   */
  public static HadoopHome at(Path directory) {
    if (!Files.isDirectory(directory)) {
      throw new CrossfadeException(Printable.quote(directory.toString()) + " is not a directory");
    }
    try {
      return new HadoopHome(directory.toRealPath());
    } catch (IOException e) {
      throw new CrossfadeException("cannot read the Hadoop home " + directory + ": " + e, e);
    }
  }

  private static Path splitCommonHome(Path directory) throws IOException {
    for (Path candidate :
        Arrays.asList(directory, directory.resolve(HadoopComponent.COMMON.splitDirectory()))) {
      if (!jarsOf(HadoopComponent.COMMON, candidate).isEmpty()) {
        return candidate.toRealPath();
      }
    }
    throw new CrossfadeException(
        directory
            + " is not a Hadoop home: there is no hadoop-common jar in it, or in its subdirectories"
            + " share/hadoop/common and hadoop");
  }

  private static List<Path> jarsOf(HadoopComponent component, Path directory) throws IOException {
    return jarsIn(directory, component.markerArtifact() + "(-\\d.*)?(?<!-tests|-sources)\\.jar");
  }

  private static List<Path> jarsIn(Path directory, String regex) throws IOException {
    if (!Files.isDirectory(directory)) {
      return Collections.emptyList();
    }
    Pattern name = Pattern.compile(regex);
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(file -> name.matcher(file.getFileName().toString()).matches())
          .filter(Files::isRegularFile)
          .sorted()
          .collect(toList());
    }
  }

  private static HadoopVersion readVersion(Path directory) throws IOException {
    Set<HadoopVersion> versions = new TreeSet<>();
    for (Path jar : jarsOf(HadoopComponent.COMMON, directory)) {
      versions.add(
          HadoopVersion.inJar(jar)
              .orElseThrow(
                  () -> new CrossfadeException(jar + " does not state its Hadoop version")));
    }
    if (versions.size() > 1) {
      throw new CrossfadeException(
          directory + " mixes the jars of Hadoop " + versions + ". Give each version its own home");
    }
    return versions.iterator().next();
  }

  private static int readMinJavaRelease(Path commonJar) throws IOException {
    try (ZipFile jar = new ZipFile(commonJar.toFile())) {
      ZipEntry entry = jar.getEntry("org/apache/hadoop/io/Writable.class");
      if (entry == null) {
        return 0;
      }
      // The major version ends a class file's first eight bytes, and is 52 for Java 8.
      return (int) (new DataInputStream(jar.getInputStream(entry)).readLong() & 0xffff) - 44;
    }
  }

  /** The oldest release of Java that loads its classes. */
  int minJavaRelease() {
    return minJavaRelease;
  }

  public HadoopVersion version() {
    return version;
  }

  /** The value of {@code HADOOP_HOME}. */
  public Path root() {
    return home(HadoopComponent.COMMON);
  }

  public Path home(HadoopComponent component) {
    return requireNonNull(homes.get(component));
  }

  /** The directory with a component's own jars. Its libraries are in {@code lib} below that. */
  public Path jarDirectory(HadoopComponent component) {
    return requireNonNull(jarDirectories.get(component));
  }

  /** The wildcard entries for all of Hadoop's jars. */
  public List<String> classPath() {
    List<String> entries = new ArrayList<>();
    for (Path jars : jarDirectories.values()) {
      entries.add(jars + "/*");
      entries.add(jars + "/lib/*");
    }
    return entries;
  }

  /** What a class path stands for, and then this home's DistCp, which jobs reach without one. */
  public List<Path> jarsOn(List<String> classPath) throws IOException {
    List<Path> jars = new ArrayList<>();
    for (String entry : classPath) {
      if (entry.endsWith("/*")) {
        jars.addAll(jarsIn(Paths.get(entry).resolveSibling(""), ".*\\.jar"));
      } else {
        jars.add(Paths.get(entry));
      }
    }
    jars.addAll(jarsIn(toolDirectory(), "hadoop-distcp-.*"));
    return jars;
  }

  /** Where the Apache layout keeps the jars that are on no class path by default. */
  public Path toolDirectory() {
    return jarDirectory(HadoopComponent.COMMON).resolveSibling("tools/lib");
  }

  public List<Path> toolJars() throws IOException {
    return jarsIn(toolDirectory(), ".*\\.jar");
  }

  /** The same with each wildcard's directory, which changes when a jar comes or goes. */
  public List<Path> jarsAndDirectoriesOn(List<String> classPath) throws IOException {
    List<Path> files = jarsOn(classPath);
    classPath.stream()
        .filter(entry -> entry.endsWith("/*"))
        .forEach(entry -> files.add(Paths.get(entry).resolveSibling("")));
    return files;
  }

  /** {@code HADOOP_HOME} and the home of each component. */
  public Map<String, String> homeVariables() {
    Map<String, String> variables = new LinkedHashMap<>();
    variables.put("HADOOP_HOME", root().toString());
    homes.forEach((component, home) -> variables.put(component.homeVariable(), home.toString()));
    return variables;
  }

  /**
   * The jar of a component that has gone missing. One that took its place under another name, as a
   * fixed release does, counts instead.
   */
  Optional<Path> missingJar() {
    for (HadoopComponent component : HadoopComponent.values()) {
      Path known = requireNonNull(markerJars.get(component));
      if (!Files.isReadable(known) && !findAgain(component)) {
        return Optional.of(known);
      }
    }
    return Optional.empty();
  }

  private boolean findAgain(HadoopComponent component) {
    try {
      Optional<Path> jar =
          jarsOf(component, jarDirectory(component)).stream().filter(Files::isReadable).findFirst();
      jar.ifPresent(found -> markerJars.put(component, found));
      return jar.isPresent();
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** Refuses if the jars have been replaced by those of another minor version, or by no Hadoop. */
  public void requireSameMinor() {
    HadoopVersion now = at(root()).version();
    if (!now.sameMinorAs(version)) {
      throw new CrossfadeException(
          String.format(
              "%s held Hadoop %s when the NodeManager started, and now holds %s. Restore the"
                  + " earlier jars, and install the other version in a home of its own",
              root(), version, now));
    }
  }
}
