package dev.crossfade.jobs.clients;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.stream.Collectors.toList;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gives a user, a host, or a user on a host one verdict: the most pressing of all its calls. */
final class Summary {
  private final Verdict verdict;
  private final @Nullable String user;
  private final @Nullable String host;
  private final Set<String> versions = new TreeSet<>();
  private final Set<String> services = new TreeSet<>();
  private long calls;
  private long latest;
  private long otherCalls;

  private Summary(Verdict verdict, @Nullable String user, @Nullable String host) {
    this.verdict = verdict;
    this.user = user;
    this.host = host;
  }

  /** The rows must have the most pressing first. */
  static List<Row> of(List<Row> rows) {
    Map<List<@Nullable String>, Summary> summaries = new HashMap<>();
    for (Row row : rows) {
      String user = row.user == null ? null : Caller.shortNameOf(row.user);
      summaries
          .computeIfAbsent(
              Arrays.asList(user, row.host), first -> new Summary(row.verdict, user, row.host))
          .add(row);
    }
    return summaries.values().stream()
        .map(Summary::toRow)
        .sorted(
            comparing((Row row) -> row.verdict)
                .thenComparingLong(row -> -row.calls())
                .thenComparing(row -> row.user, nullsFirst(naturalOrder()))
                .thenComparing(row -> row.host, nullsFirst(naturalOrder())))
        .collect(toList());
  }

  private void add(Row row) {
    if (row.verdict != verdict) {
      otherCalls += row.calls();
      return;
    }
    versions.add(row.version);
    if (row.via != null) {
      services.add(Caller.shortNameOf(row.via));
    }
    calls += row.calls();
    latest = Math.max(latest, row.latest());
  }

  private Row toRow() {
    String via = services.isEmpty() ? null : String.join(" ", services);
    return new SummaryRow(this, via).add(calls, latest);
  }

  /** The other rows come by the million, and have no room for another count. */
  private static final class SummaryRow extends Row {
    private final long otherCalls;

    SummaryRow(Summary summary, @Nullable String via) {
      super(summary.verdict, String.join(" ", summary.versions), summary.user, via, summary.host);
      otherCalls = summary.otherCalls;
    }

    @Override
    public long otherCalls() {
      return otherCalls;
    }
  }
}
