package dev.crossfade.jobs.status;

import static java.util.Collections.singletonList;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.crossfade.jobs.history.Causes;
import dev.crossfade.jobs.history.JobRecords;
import dev.crossfade.jobs.history.RecordFilter;
import dev.crossfade.jobs.history.RuntimeCounts;
import dev.crossfade.jobs.history.Target;
import dev.crossfade.jobs.history.Teams;
import dev.crossfade.jobs.history.Totals;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How much of the work has moved, by the records of finished applications. */
public final class Progress {
  /** The name of the sum of all groups that a short list leaves out. */
  public static final String OTHERS = Causes.OTHERS;

  private static final int MAX_CAUSES = 10;

  /** The failures with one cause. */
  public static final class Cause {
    public final String className;
    public final String message;
    public final long onHadoop3;
    public final long onHadoop2;

    private Cause(Causes.Cause cause) {
      className = cause.className;
      message = cause.message;
      onHadoop3 = cause.counts.on(Target.HADOOP_3).runs();
      onHadoop2 = cause.counts.off(Target.HADOOP_3).runs();
    }
  }

  /** In epoch milliseconds. All but {@link #days} are of the runs that finished since then. */
  public final long since;

  /** When the latest of them finished. */
  public final @Nullable Long newestRecord;

  public final Share total;

  /** {@code team}, or {@code queue} if no teams were given. */
  public final String groupedBy;

  /** Those with the most runs on Hadoop 2 first. */
  public final List<Share> groups;

  /** The commonest on Hadoop 3. */
  public final List<Cause> causes;

  /** Each day in UTC that has records, oldest first. */
  public final List<Share> days;

  /** A line for each file that could not be read to its end. */
  public final Set<String> damaged = new TreeSet<>();

  @JsonIgnore private final Map<String, List<RuntimeCounts>> byGroup;
  @JsonIgnore private final Map<String, List<RuntimeCounts>> byClass = new LinkedHashMap<>();

  /**
   * Reads the records.
   *
   * @param history the start of {@link #days}, if that is not {@code since}
   */
  Progress(JobRecords records, Instant since, Optional<Instant> history, Optional<Teams> teams)
      throws IOException {
    Totals grouped = teams.map(Totals::byTeam).orElseGet(Totals::byQueue);
    Causes failures = new Causes();
    Totals daily = Totals.byDay();
    Consumer<String> damage = line -> damaged.add(line.replaceFirst("^crossfade: ", ""));
    if (history.isPresent()) {
      records.scan(RecordFilter.ALL.since(since), damage, grouped, failures);
      Instant midnight = history.get().truncatedTo(ChronoUnit.DAYS);
      records.scan(RecordFilter.ALL.since(midnight), damage, daily);
    } else {
      records.scan(RecordFilter.ALL.since(since), damage, grouped, failures, daily);
    }
    this.since = since.toEpochMilli();
    RuntimeCounts all = grouped.all();
    newestRecord = all.total().runs() == 0 ? null : all.total().lastFinished();
    total = new Share("all", singletonList(all));
    groupedBy = teams.isPresent() ? "team" : "queue";
    byGroup = listsOf(grouped);
    groups = largestGroups(Integer.MAX_VALUE);
    days = sharesOf(listsOf(daily));
    List<Causes.Cause> ranked = failures.ranked(Target.HADOOP_3);
    ranked.forEach(cause -> add(byClass, cause.className, singletonList(cause.counts)));
    causes =
        ranked.stream()
            .limit(MAX_CAUSES)
            .map(Cause::new)
            .filter(cause -> cause.onHadoop3 > 0)
            .collect(toList());
  }

  /** The groups with the most runs, in the order of {@link #groups}, and then {@link #OTHERS}. */
  public List<Share> largestGroups(int most) {
    List<Share> shares = largest(byGroup, most, comparingLong(share -> -share.runs()));
    shares.sort(
        Comparator.comparing((Share share) -> share.name.equals(OTHERS))
            .thenComparingLong(share -> -share.hadoop2.runs));
    return shares;
  }

  /** The failures by their class of exception: the commonest on Hadoop 3, and {@link #OTHERS}. */
  public List<Share> commonestExceptions(int most) {
    return largest(byClass, most, comparingLong(share -> -share.hadoop3.runs));
  }

  private static List<Share> largest(
      Map<String, List<RuntimeCounts>> all, int most, Comparator<Share> order) {
    List<Share> ranked = sharesOf(all);
    ranked.sort(order);
    Map<String, List<RuntimeCounts>> kept = new LinkedHashMap<>();
    for (Share share : ranked) {
      add(kept, kept.size() < most ? share.name : OTHERS, requireNonNull(all.get(share.name)));
    }
    return sharesOf(kept);
  }

  private static Map<String, List<RuntimeCounts>> listsOf(Totals totals) {
    Map<String, List<RuntimeCounts>> lists = new LinkedHashMap<>();
    totals.groups().forEach((name, counts) -> add(lists, name, singletonList(counts)));
    return lists;
  }

  private static void add(
      Map<String, List<RuntimeCounts>> lists, String name, List<RuntimeCounts> counts) {
    lists.computeIfAbsent(name, first -> new ArrayList<>()).addAll(counts);
  }

  private static List<Share> sharesOf(Map<String, List<RuntimeCounts>> lists) {
    List<Share> shares = new ArrayList<>();
    lists.forEach((name, counts) -> shares.add(new Share(name, counts)));
    return shares;
  }
}
