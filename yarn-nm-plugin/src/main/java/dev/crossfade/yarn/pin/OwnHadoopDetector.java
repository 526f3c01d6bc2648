package dev.crossfade.yarn.pin;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.yarn.launch.ClassPaths;
import dev.crossfade.yarn.launch.PendingLaunch;
import dev.crossfade.yarn.launch.ShellText;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/**
 * Finds the Hadoop that a container brings. That is a Hadoop which comes before the node's on its
 * {@code CLASSPATH}; one that comes after, as with most {@code -libjars}, is never loaded.
 */
final class OwnHadoopDetector {
  private static final Pattern HADOOP_JAR =
      Pattern.compile("(?:.*/)?hadoop-(?:common|client-api)-(\\d[^/]*)(?<!-tests|-sources)\\.jar");
  private static final Pattern LEADING_VARIABLE = Pattern.compile("\\$\\{?(\\w+)}?");

  private final PendingLaunch launch;
  private final JobFiles files;
  private final Predicate<String> isHadoopJars;
  private final Map<String, List<String>> hadoopJarsByArchive = new HashMap<>();

  OwnHadoopDetector(PendingLaunch launch, JobFiles files, Predicate<String> isHadoopJars) {
    this.launch = launch;
    this.files = files;
    this.isHadoopJars = isHadoopJars;
  }

  Optional<HadoopVersion> find() throws IOException {
    for (String written : ClassPaths.entriesIn(launch.environment)) {
      String entry = expand(written);
      if (isHadoopJars.test(entry)) {
        break;
      }
      if (!entry.endsWith("*") && !entry.endsWith(".jar")) {
        continue;
      }
      Optional<String> shipped = ShellText.shippedPath(entry);
      Optional<HadoopVersion> version =
          shipped.isPresent()
              ? inShipped(shipped.get())
              : byName(installedJars(entry).stream().map(File::getName));
      if (version.isPresent()) {
        return version;
      }
    }
    return Optional.empty();
  }

  /** Follows a variable that the job points at its own files. */
  private String expand(String entry) {
    Matcher variable = LEADING_VARIABLE.matcher(entry);
    if (!variable.lookingAt()) {
      return entry;
    }
    String value = launch.environment.getOrDefault(variable.group(1), "");
    return ShellText.shippedPath(value).isPresent()
        ? value + entry.substring(variable.end())
        : entry;
  }

  /** Jars that are on the node but in no runtime, such as those of a Spark installed there. */
  private static List<File> installedJars(String entry) {
    return entry.startsWith("/") ? jarsAt(new File(entry)) : Collections.emptyList();
  }

  private Optional<HadoopVersion> inShipped(String entry) throws IOException {
    List<String> names = new ArrayList<>();
    List<File> readable = new ArrayList<>();
    for (String link : launch.resources().keySet()) {
      Optional<File> local = launch.readableCopy(link);
      if (link.endsWith("*") && entry.equals("*")) {
        // YARN links each file of such a directory into the working directory.
        if (local.isPresent()) {
          readable.addAll(jarsAt(new File(local.get(), "*")));
        } else if (files.isOnCluster(link)) {
          names.addAll(files.listSource(link));
        }
      } else if (covers(entry, link)) {
        names.add(files.source(link).getName());
        local.ifPresent(readable::add);
      } else if (entry.startsWith(link + "/")) {
        String inside = entry.substring(link.length() + 1);
        if (local.isPresent()) {
          readable.addAll(jarsAt(new File(local.get(), inside)));
        } else {
          hadoopJarsIn(link).stream().filter(name -> covers(inside, name)).forEach(names::add);
        }
      }
    }
    Optional<HadoopVersion> named =
        byName(Stream.concat(names.stream(), readable.stream().map(File::getName)));
    return named.isPresent() ? named : byContent(readable);
  }

  /** Whether a class path entry, which is a jar or a directory's wildcard, includes the file. */
  private static boolean covers(String entry, String file) {
    String wildcard = file.substring(0, file.lastIndexOf('/') + 1) + "*";
    return file.endsWith(".jar") && (entry.equals(file) || entry.equals(wildcard));
  }

  private List<String> hadoopJarsIn(String link) throws IOException {
    List<String> jars = hadoopJarsByArchive.get(link);
    if (jars == null) {
      String fileName = files.source(link).getName();
      jars =
          files.isOnCluster(link)
              ? files.read(
                  link,
                  (in, length) ->
                      ArchiveEntryNames.matching(
                          fileName, in, name -> HADOOP_JAR.matcher(name).matches()))
              : Collections.emptyList();
      hadoopJarsByArchive.put(link, jars);
    }
    return jars;
  }

  private static List<File> jarsAt(File entry) {
    return ClassPaths.expand(entry).stream().filter(File::isFile).collect(toList());
  }

  private static Optional<HadoopVersion> byName(Stream<String> names) {
    return names
        .map(HADOOP_JAR::matcher)
        .filter(Matcher::matches)
        .map(name -> HadoopVersion.tryParse(name.group(1)))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .findFirst();
  }

  /** Finds a Hadoop that is bundled into a jar of another name. */
  private static Optional<HadoopVersion> byContent(List<File> jars) throws IOException {
    for (File jar : jars) {
      Optional<HadoopVersion> version = bundledIn(jar);
      if (version.isPresent()) {
        return version;
      }
    }
    return Optional.empty();
  }

  private static Optional<HadoopVersion> bundledIn(File jar) throws IOException {
    try {
      return jar.isFile() ? HadoopVersion.inJar(jar.toPath()) : Optional.empty();
    } catch (ZipException | IllegalArgumentException notAJar) {
      // The JVM skips it too.
      return Optional.empty();
    }
  }
}
