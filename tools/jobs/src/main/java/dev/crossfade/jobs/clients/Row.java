package dev.crossfade.jobs.clients;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** The calls of one version, user and host. */
public final class Row {
  static final Comparator<Row> MOST_PRESSING_FIRST =
      comparing((Row row) -> row.verdict)
          .thenComparing(row -> row.version)
          .thenComparingLong(row -> -row.calls)
          .thenComparing(row -> row.user, nullsFirst(naturalOrder()))
          .thenComparing(row -> row.via, nullsFirst(naturalOrder()))
          .thenComparing(row -> row.host, nullsFirst(naturalOrder()));

  public final Verdict verdict;
  public final String version;
  public final @Nullable String user;
  public final @Nullable String via;
  public final @Nullable String host;
  private long calls;
  private transient long latest;

  Row(Verdict verdict, String version, @Nullable Caller caller, @Nullable String host) {
    this.verdict = verdict;
    this.version = version;
    this.user = caller == null ? null : caller.user;
    this.via = caller == null ? null : caller.via;
    this.host = host;
  }

  Row add(long more, long time) {
    calls += more;
    latest = Math.max(latest, time);
    return this;
  }

  Row add(Row other) {
    return add(other.calls, other.latest);
  }

  /** These calls in a row for the whole version. */
  Row ofVersion() {
    return new Row(verdict, version, null, null).add(this);
  }

  @JsonProperty
  public @Nullable String lastSeen() {
    return Timestamps.format(latest);
  }

  public long calls() {
    return calls;
  }
}
