package dev.crossfade.jobs.clients;

import dev.crossfade.selector.CrossfadeException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The rows so far. All threads share it, so each row and each name is held once. */
final class Tally {
  static final int MAX_ROWS = 2_000_000;

  private final Map<String, Row> versions = new ConcurrentHashMap<>();
  private final Map<String, Caller> callers = new ConcurrentHashMap<>();
  private final Map<String, String> hosts = new ConcurrentHashMap<>();
  private final Map<Row, Row> rows = new ConcurrentHashMap<>();
  private final Set<String> users;
  private final boolean byUser;
  private final boolean byHost;

  /** With no users, it counts everybody's calls. */
  Tally(Set<Column> columns, Set<String> users) {
    this.users = users;
    byUser = columns.contains(Column.user);
    byHost = columns.contains(Column.host);
  }

  /** Counts one call, from the fields of its line. Returns false if it is another user's. */
  boolean add(String version, String ugi, String ip, long time) {
    if (!users.isEmpty() && !parsed(callers, ugi, Caller::new).isOneOf(users)) {
      return false;
    }
    Row ofVersion = parsed(versions, version, Tally::rowOf);
    Row key =
        new Row(
            ofVersion.verdict,
            ofVersion.version,
            byUser ? parsed(callers, ugi, Caller::new) : null,
            byHost ? parsed(hosts, ip, Tally::hostOf) : null);
    Row row = rows.get(key);
    if (row == null) {
      row = rows.computeIfAbsent(key, Function.identity());
      if (rows.size() > MAX_ROWS) {
        throw new CrossfadeException(
            "the answer has more than the limit of 2,000,000 rows. Use --by user or --by host");
      }
    }
    row.add(1, time);
    return true;
  }

  private static <K, V> V parsed(Map<K, V> known, K text, Function<K, V> parser) {
    // Java 8's computeIfAbsent takes a lock even for a key that is there.
    V value = known.get(text);
    return value != null ? value : known.computeIfAbsent(text, parser);
  }

  private static Row rowOf(String version) {
    return new Row(Verdict.of(version), version.isEmpty() ? "unknown" : version, null, null);
  }

  /** Hadoop writes the address with a slash in front, and sometimes with a name before that. */
  private static String hostOf(String ip) {
    return ip.substring(ip.lastIndexOf('/') + 1);
  }

  /** For use once the threads have ended. It empties the tally, to free memory for the sort. */
  List<Row> sortedRows() {
    Row[] sorted = rows.values().toArray(new Row[0]);
    rows.clear();
    Arrays.parallelSort(sorted, Row.MOST_PRESSING_FIRST);
    return Arrays.asList(sorted);
  }
}
