package dev.crossfade.jobs.clients;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Packs a line's version, user and host into one number, and makes a row from that. */
final class RowKeys {
  /** Three numbers of this size make a key. None passes the limit of rows. */
  private static final int BITS = 21;

  private static final int MASK = (1 << BITS) - 1;

  private final Texts<String> versions = new Texts<>(text -> text.isEmpty() ? "unknown" : text);
  private final Texts<Caller> users = new Texts<>(Caller::new);

  /** Hadoop writes ADDRESS with a slash in front, and sometimes with a name before that. */
  private final Texts<String> hosts =
      new Texts<>(text -> text.substring(text.lastIndexOf('/') + 1));

  private final Map<String, Verdict> verdicts = new HashMap<>();
  private final boolean byUser;
  private final boolean byHost;

  RowKeys(Set<Column> columns) {
    this.byUser = columns.contains(Column.user);
    this.byHost = columns.contains(Column.host);
  }

  /** The last three are the tabs in front of those fields. */
  long keyOf(Chunk chunk, int version, int end, int ugi, int ip, int cmd) {
    long user = byUser ? users.numberOf(chunk, ugi + "\tugi=".length(), ip) : 0;
    long host = byHost ? hosts.numberOf(chunk, ip + "\tip=".length(), cmd) : 0;
    return versions.numberOf(chunk, version, end) | (user << BITS) | (host << (2 * BITS));
  }

  /** For use once the threads have ended. */
  Row rowOf(long key) {
    String version = versions.valueOf((int) key & MASK);
    return new Row(
        verdicts.computeIfAbsent(version, Verdict::of),
        version,
        byUser ? users.valueOf((int) (key >>> BITS) & MASK) : null,
        byHost ? hosts.valueOf((int) (key >>> (2 * BITS))) : null);
  }
}
