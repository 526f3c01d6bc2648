package dev.crossfade.patch.extras.metrics;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The table of the names that Hadoop 3 has dropped, for values that it still has. */
public final class OldName {
  /**
   * These reach the sinks as well as JMX. The new name is a regular expression. The record {@code
   * namenode} is the bean {@code NameNodeActivity}.
   */
  private static final List<OldName> METRICS =
      Arrays.asList(
          metric("FSNamesystem", "TotalFiles", "FilesTotal"),
          metric(
              "FSNamesystem",
              "NumTimedOutPendingReplications",
              "NumTimedOutPendingReconstructions"),
          metric("namenode", "StorageBlockReportOps", "StorageBlockReportNumOps"),
          metric("namenode", "BlockReport$1", "StorageBlockReport(NumOps|AvgTime|\\d+s.+)"),
          metric("FSOpDurations", "UpdateCall$1", "UpdateThreadRun(.+)"));

  /** What the patterns have made of each metric of those records. They are few, and stay. */
  private static final Map<String, Map<String, List<String>>> BY_RECORD = new HashMap<>();

  static {
    METRICS.forEach(row -> BY_RECORD.put(row.owner, new ConcurrentHashMap<>()));
  }

  /** These were only in JMX. Each is read from an attribute of the same or another bean. */
  @SuppressWarnings("JavaUtilDate") // Its text is the old value.
  private static final List<OldName> ATTRIBUTES =
      Arrays.asList(
          attribute("NameNodeInfo", "TotalFiles", "FSNamesystemState", "FilesTotal"),
          attribute("NameNodeInfo", "NNStarted", "NameNodeInfo", "NNStartedTimeInMillis")
              .as(String.class, millis -> new Date((Long) millis).toString()));

  /** Whole beans. 2.7 named this one before it knew the DataNode's id. */
  private static final List<OldName> BEANS =
      Collections.singletonList(bean("FSDatasetState-null", "FSDatasetState-(?!null$).+"));

  /** The record or the bean that had the name. */
  private final String owner;

  public final String name;

  /** The bean that has the value now. */
  public final String source;

  public final Pattern newName;
  public final Class<?> type;
  public final UnaryOperator<Object> conversion;

  private OldName(
      String owner,
      String name,
      String source,
      Pattern newName,
      Class<?> type,
      UnaryOperator<Object> conversion) {
    this.owner = owner;
    this.name = name;
    this.source = source;
    this.newName = newName;
    this.type = type;
    this.conversion = conversion;
  }

  private static OldName metric(String record, String name, String newName) {
    return attribute(record, name, record, newName);
  }

  private static OldName bean(String name, String newName) {
    return attribute("", name, "", newName);
  }

  private static OldName attribute(String bean, String name, String source, String newName) {
    return new OldName(bean, name, source, Pattern.compile(newName), long.class, value -> value);
  }

  private OldName as(Class<?> oldType, UnaryOperator<Object> toOldType) {
    return new OldName(owner, name, source, newName, oldType, toOldType);
  }

  public static List<String> ofMetric(String record, String metric) {
    Map<String, List<String>> known = BY_RECORD.get(record);
    return known == null
        ? Collections.emptyList()
        : known.computeIfAbsent(metric, first -> namesFor(METRICS, record, metric));
  }

  public static List<String> ofBean(String bean) {
    return namesFor(BEANS, "", bean);
  }

  public static List<OldName> attributesOf(String bean) {
    List<OldName> rows = new ArrayList<>(ATTRIBUTES);
    rows.removeIf(row -> !row.owner.equals(bean));
    return rows;
  }

  private static List<String> namesFor(List<OldName> table, String owner, String newName) {
    List<String> names = new ArrayList<>();
    for (OldName row : table) {
      if (row.owner.equals(owner)) {
        Matcher match = row.newName.matcher(newName);
        if (match.matches()) {
          names.add(match.replaceFirst(row.name));
        }
      }
    }
    return names;
  }
}
