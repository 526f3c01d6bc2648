package dev.crossfade.jobs.clients;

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

  private final Chunk chunk = new Chunk();
  private final Timestamps timestamps = new Timestamps();
  private final RowKeys keys;
  private final Tally.Buffer tally;
  private final long earliest;

  // Of the chunk at hand.
  private long readable;
  private long unreadable;

  private long unversioned;

  LineCounter(RowKeys keys, Tally tally, long earliest) {
    this.keys = keys;
    this.tally = tally.new Buffer();
    this.earliest = earliest;
  }

  /** Counts the log's next chunk, if it has one. */
  boolean countSomeOf(AuditLog log) {
    int length = log.read(chunk.bytes);
    readable = 0;
    unreadable = 0;
    int start = 0;
    while (start < length) {
      int newline = chunk.endOfLine(start);
      countLine(start, newline);
      start = newline + 1;
    }
    log.count(readable, unreadable);
    return length > 0;
  }

  /** Hands in its last calls. Returns how many of all had no version field. */
  long finish() {
    tally.flush();
    return unversioned;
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
      tally.add(keys.keyOf(chunk, versioned ? last + 9 : end, end, ugi, ip, cmd), time);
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
}
