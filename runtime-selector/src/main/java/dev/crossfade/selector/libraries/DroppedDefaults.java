package dev.crossfade.selector.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.policy.JobXml;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The properties that only Hadoop 2's files of defaults have. Old code reads some with no fallback,
 * as {@code s3n} does {@code fs.s3.buffer.dir}.
 */
final class DroppedDefaults {
  static final List<String> FILES =
      Arrays.asList(
          "core-default.xml", "hdfs-default.xml", "yarn-default.xml", "mapred-default.xml");

  /** Hadoop 3 names it but never reads it. Sqoop and Hive tell a local job by it. */
  private static final String JOB_TRACKER = "mapreduce.jobtracker.address";

  /** Most of Hadoop, in which a job's configuration is never read. */
  private static final Pattern NOT_A_READER = Pattern.compile("/(server|proto)/");

  private static final Pattern COMMENT = Pattern.compile("<!--.*?-->", Pattern.DOTALL);
  private static final Pattern PROPERTY =
      Pattern.compile("<property>.*?</property>", Pattern.DOTALL);
  private static final Pattern NAME = Pattern.compile("<name>\\s*(.*?)\\s*</name>", Pattern.DOTALL);
  private static final Pattern DESCRIPTION =
      Pattern.compile("<description>.*?</description>", Pattern.DOTALL);

  /** By file and name, each as its XML. */
  private final Map<String, Map<String, String>> properties = new HashMap<>();

  private DroppedDefaults() {}

  /**
   * Leaves out each property that a class of Hadoop 3 names. That may be the old name of another
   * property, whose default it would replace.
   *
   * @param oldFiles the content of each of Hadoop 2's {@link #FILES}
   */
  static DroppedDefaults of(Map<String, byte[]> oldFiles, JarSet runtime) {
    DroppedDefaults dropped = new DroppedDefaults();
    Set<String> names = new HashSet<>();
    oldFiles.forEach((file, content) -> dropped.properties.put(file, propertiesIn(content)));
    dropped.properties.values().forEach(file -> names.addAll(file.keySet()));
    names.removeIf(JobXml::showsClient);
    for (JarIndex jar : runtime.jars) {
      FILES.stream()
          .filter(jar.files()::contains)
          .forEach(file -> names.removeAll(propertiesIn(jar.read(file)).keySet()));
    }
    boolean lostJobTracker = names.contains(JOB_TRACKER);
    for (JarIndex jar : runtime.jars) {
      jar.classes.stream()
          .filter(name -> name.startsWith(Packages.HADOOP) && !NOT_A_READER.matcher(name).find())
          .forEach(
              name -> jar.classFile(name).ifPresent(type -> type.texts().forEach(names::remove)));
    }
    if (lostJobTracker) {
      names.add(JOB_TRACKER);
    }
    dropped.properties.values().forEach(file -> file.keySet().retainAll(names));
    return dropped;
  }

  /** Hadoop's own files, whose form is plain. Their text is copied, and so needs no decoding. */
  private static Map<String, String> propertiesIn(byte[] file) {
    Map<String, String> found = new LinkedHashMap<>();
    Matcher property = PROPERTY.matcher(COMMENT.matcher(new String(file, UTF_8)).replaceAll(""));
    while (property.find()) {
      Matcher name = NAME.matcher(property.group());
      if (name.find()) {
        found.put(name.group(1), DESCRIPTION.matcher(property.group()).replaceAll(""));
      }
    }
    return found;
  }

  /** The elements to add to one of Hadoop 3's {@link #FILES}. */
  String xmlFor(String file) {
    return String.join("\n", properties.getOrDefault(file, new HashMap<>()).values());
  }
}
