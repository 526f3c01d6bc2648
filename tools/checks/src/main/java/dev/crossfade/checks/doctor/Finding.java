package dev.crossfade.checks.doctor;

import static java.util.stream.Collectors.joining;

import dev.crossfade.selector.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** What will break, when, and the fix. */
public final class Finding {
  private final FindingType id;
  private final Severity severity;
  private final Phase phase;
  private final String problem;
  private final String fix;
  private final Map<String, String> properties;
  private final List<String> daemons;

  private Finding(
      FindingType id,
      String problem,
      String fix,
      Map<String, String> properties,
      List<String> daemons) {
    this.id = id;
    this.severity = id.severity();
    this.phase = id.phase();
    this.problem = problem;
    this.fix = fix;
    this.properties = Collections.unmodifiableMap(properties);
    this.daemons = Collections.unmodifiableList(daemons);
  }

  static Finding of(FindingType id, String problem, String fix) {
    return new Finding(id, problem, fix, Collections.emptyMap(), Collections.emptyList());
  }

  /** One that a property fixes. */
  static Finding set(FindingType id, String problem, String key, Object value) {
    return set(id, problem, Collections.singletonMap(key, value.toString()));
  }

  static Finding set(FindingType id, String problem, Map<String, String> properties) {
    Map<String, StringJoiner> byFile = new LinkedHashMap<>();
    properties.forEach(
        (key, value) ->
            byFile
                .computeIfAbsent(
                    fileOf(key), file -> new StringJoiner(", ", "In " + file + ", set ", "."))
                .add(key + "=" + value));
    String fix = byFile.values().stream().map(StringJoiner::toString).collect(joining(" "));
    return new Finding(id, problem, fix, properties, Collections.emptyList());
  }

  /** The site file where a key belongs. In an earlier one, its default would override it. */
  public static String fileOf(String key) {
    if (key.startsWith("mapreduce.") || key.startsWith("yarn.app.mapreduce.")) {
      return "mapred-site.xml";
    }
    if (key.startsWith("yarn.")
        || (key.startsWith(Names.PREFIX) && !CrossfadeRules.DAEMON_KEYS.contains(key))) {
      return "yarn-site.xml";
    }
    return key.startsWith("dfs.") ? "hdfs-site.xml" : "core-site.xml";
  }

  Finding on(Collection<String> affected) {
    return new Finding(id, problem, fix, properties, new ArrayList<>(affected));
  }

  public FindingType id() {
    return id;
  }

  public Severity severity() {
    return severity;
  }

  public Phase phase() {
    return phase;
  }

  public String problem() {
    return problem;
  }

  public String fix() {
    return fix;
  }

  /** The properties to set, where that is the whole fix. */
  public Map<String, String> properties() {
    return properties;
  }

  /**
   * The running daemons that have the fault. Empty if it is in this host's files, or the cluster's.
   */
  public List<String> daemons() {
    return daemons;
  }

  @Override
  public String toString() {
    return id + ": " + problem + " " + fix + (daemons.isEmpty() ? "" : " " + daemons);
  }
}
