package dev.crossfade.jobs.clients;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The calls of one version, user and host. In a {@link Summary}, those behind one verdict. */
public class Row {
  static final Comparator<Row> MOST_PRESSING_FIRST =
      comparing((Row row) -> row.verdict)
          .thenComparing(row -> row.version)
          .thenComparingLong(row -> -row.calls)
          .thenComparing(row -> row.user, nullsFirst(naturalOrder()))
          .thenComparing(row -> row.via, nullsFirst(naturalOrder()))
          .thenComparing(row -> row.host, nullsFirst(naturalOrder()));

  /** With the usual 31, numbered users on numbered hosts would collide. */
  private static final int HASH_FACTOR = 1_000_003;

  public final Verdict verdict;
  public final String version;
  public final @Nullable String user;
  public final @Nullable String via;
  public final @Nullable String host;
  private long calls;
  private transient long latest;

  Row(Verdict verdict, String version, @Nullable Caller caller, @Nullable String host) {
    this(
        verdict,
        version,
        caller == null ? null : caller.user,
        caller == null ? null : caller.via,
        host);
  }

  Row(
      Verdict verdict,
      String version,
      @Nullable String user,
      @Nullable String via,
      @Nullable String host) {
    this.verdict = verdict;
    this.version = version;
    this.user = user;
    this.via = via;
    this.host = host;
  }

  synchronized Row add(long more, long time) {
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

  /** In a summary, the calls with a less pressing verdict. */
  public long otherCalls() {
    return 0;
  }

  long latest() {
    return latest;
  }

  public long calls() {
    return calls;
  }

  /** Rows are equal if they count the same calls, whatever their counts. */
  @Override
  public final boolean equals(@Nullable Object other) {
    if (!(other instanceof Row)) {
      return false;
    }
    Row row = (Row) other;
    return version.equals(row.version)
        && Objects.equals(user, row.user)
        && Objects.equals(via, row.via)
        && Objects.equals(host, row.host);
  }

  @Override
  public final int hashCode() {
    return (version.hashCode() * HASH_FACTOR + Objects.hashCode(user)) * HASH_FACTOR
        + Objects.hashCode(host);
  }
}
