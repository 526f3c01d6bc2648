package dev.crossfade.checks.doctor.trial;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JVM that a Hadoop's scripts start for a daemon. */
public final class DaemonCommand {
  private static final Pattern HEAP =
      Pattern.compile("(?:-Xmx|-XX:MaxHeapSize=)(\\d{1,15})([kKmMgGtT]?)");

  final String java;
  final List<String> options;
  final Map<String, String> variables;
  private final List<String> classPath;

  DaemonCommand(
      String java, List<String> options, List<String> classPath, Map<String, String> variables) {
    this.java = java;
    this.options = Collections.unmodifiableList(options);
    this.classPath = Collections.unmodifiableList(classPath);
    this.variables = Collections.unmodifiableMap(variables);
  }

  public List<String> classPath() {
    return classPath;
  }

  public String confDirectory() {
    return variables.getOrDefault("HADOOP_CONF_DIR", "");
  }

  /** The value of a system property, or an empty one. As in the JVM, the last option wins. */
  public String property(String name) {
    String prefix = "-D" + name + "=";
    return options.stream()
        .filter(option -> option.startsWith(prefix))
        .reduce((earlier, later) -> later)
        .map(option -> option.substring(prefix.length()))
        .orElse("");
  }

  /** Empty where the JVM chooses the limit of its heap. */
  public Optional<Long> heapMegabytes() {
    return options.stream()
        .map(HEAP::matcher)
        .filter(Matcher::matches)
        .reduce((earlier, later) -> later)
        .map(DaemonCommand::megabytes);
  }

  private static long megabytes(Matcher heap) {
    String unit = heap.group(2).toLowerCase(Locale.ROOT);
    int power = unit.isEmpty() ? 0 : "kmgt".indexOf(unit) + 1;
    return (long) (Long.parseLong(heap.group(1)) * Math.pow(1024, power - 2));
  }
}
