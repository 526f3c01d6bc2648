package dev.crossfade.cli.clients;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One thread's count of audit lines, whose fields have tabs between them: {@code TIME ...
 * allowed=true, ugi=, ip=, cmd=, src=, dst=, perm=, ..., version=}. Only the last field counts as
 * the version, since a stock NameNode writes a client's text into the others as it comes.
 */
final class LineCounter {
  private static final long UGI = Chunk.wordOf("\tugi=");
  private static final long IP = Chunk.wordOf("\tip=");
  private static final long CMD = Chunk.wordOf("\tcmd=");
  private static final long PERM = Chunk.wordOf("\tperm=");
  private static final long VERSION = Chunk.wordOf("version=");
  private static final int MAX_FIELD = 1024;

  /** Three numbers of this size make a key. None passes the limit of rows. */
  private static final int BITS = 21;

  private static final int MASK = (1 << BITS) - 1;

  private final Chunk chunk = new Chunk();
  private final Timestamps timestamps = new Timestamps();
  private final Texts versions = new Texts();
  private final Texts users = new Texts();
  private final Texts hosts = new Texts();
  private final Tally tally = new Tally();
  private final boolean byUser;
  private final boolean byHost;
  private final long earliest;

  long readable;
  long unreadable;
  long unversioned;

  LineCounter(Set<Column> columns, long earliest) {
    this.byUser = columns.contains(Column.user);
    this.byHost = columns.contains(Column.host);
    this.earliest = earliest;
  }

  /** Counts the log's next chunk, if it has one. */
  boolean countSomeOf(AuditLog log) {
    int length = log.read(chunk.bytes);
    int start = 0;
    while (start < length) {
      int newline = chunk.endOfLine(start);
      countLine(start, newline);
      start = newline + 1;
    }
    return length > 0;
  }

  private void countLine(int from, int to) {
    // Rotation by truncating leaves zeros in front, and an editor blanks behind.
    int start = from;
    while (start < to && chunk.at(start) == 0) {
      start++;
    }
    int end = to;
    while (end > start && (chunk.at(end - 1) & 0xff) <= ' ') {
      end--;
    }
    if (start < end) {
      if (countCall(start, end)) {
        readable++;
      } else {
        unreadable++;
      }
    }
  }

  private boolean countCall(int start, int end) {
    int ugi = chunk.endOfField(start, end);
    while (ugi < end && chunk.word(ugi, 5) != UGI) {
      ugi = chunk.endOfField(ugi + 1, end);
    }
    int ip = chunk.endOfField(ugi + 1, end);
    int cmd = chunk.endOfField(ip + 1, end);
    if (chunk.word(ip, 4) != IP || chunk.word(cmd, 5) != CMD || cmd - ugi > MAX_FIELD) {
      return false;
    }
    int last = chunk.tabBefore(end);
    boolean versioned = chunk.word(last + 1, 8) == VERSION && end - last <= MAX_FIELD;
    if (!versioned && !reachesPermission(cmd, last)) {
      return false;
    }
    long time = timestamps.in(chunk, start, ugi);
    if (time >= earliest || time == Timestamps.NONE) {
      unversioned += versioned ? 0 : 1;
      tally.add(keyOf(versioned ? last + 9 : end, end, ugi, ip, cmd), 1, time);
    }
    return true;
  }

  /** A line that ends before it was cut short, and has lost its version. */
  private boolean reachesPermission(int cmd, int last) {
    int tab = last;
    while (tab > cmd && chunk.word(tab, 6) != PERM) {
      tab = chunk.tabBefore(tab);
    }
    return tab > cmd;
  }

  private long keyOf(int version, int end, int ugi, int ip, int cmd) {
    long user = users.numberOf(chunk, byUser ? ugi + 5 : ip, ip);
    long host = hosts.numberOf(chunk, byHost ? ip + 4 : cmd, cmd);
    return versions.numberOf(chunk, version, end) | (user << BITS) | (host << (2 * BITS));
  }

  /** A row may come more than once, as one user has several ways to log in. */
  void forEachRow(Consumer<Row> action) {
    List<String> versionNames = versions.readBy(text -> text.isEmpty() ? "unknown" : text);
    List<Verdict> verdicts = versions.readBy(Verdict::of);
    List<Caller> callers = users.readBy(Caller::new);
    // Hadoop writes ADDRESS with a slash in front, and sometimes with a name before that.
    List<String> addresses = hosts.readBy(text -> text.substring(text.lastIndexOf('/') + 1));
    tally.forEach(
        (key, calls, latest) -> {
          int version = (int) key & MASK;
          Row row =
              new Row(
                  verdicts.get(version),
                  versionNames.get(version),
                  byUser ? callers.get((int) (key >>> BITS) & MASK) : null,
                  byHost ? addresses.get((int) (key >>> (2 * BITS))) : null);
          action.accept(row.add(calls, latest));
        });
  }
}
