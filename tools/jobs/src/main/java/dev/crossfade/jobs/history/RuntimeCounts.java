package dev.crossfade.jobs.history;

import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The {@link Counts} of each runtime. */
public final class RuntimeCounts {
  /** A linked list is the smallest map, and there is one for each job. */
  private static final class Entry {
    final String runtime;
    final boolean hasHadoop3;
    final Counts counts = new Counts();
    final @Nullable Entry next;

    Entry(String runtime, boolean hasHadoop3, @Nullable Entry next) {
      this.runtime = runtime;
      this.hasHadoop3 = hasHadoop3;
      this.next = next;
    }
  }

  private @Nullable Entry first;

  void add(Run run) {
    countsOf(run.runtime, run.onHadoop3).add(run);
  }

  void addAll(RuntimeCounts other) {
    for (Entry entry = other.first; entry != null; entry = entry.next) {
      countsOf(entry.runtime, entry.hasHadoop3).addAll(entry.counts);
    }
  }

  private Counts countsOf(String runtime, boolean hasHadoop3) {
    for (Entry entry = first; entry != null; entry = entry.next) {
      if (entry.hasHadoop3 == hasHadoop3 && entry.runtime.equals(runtime)) {
        return entry.counts;
      }
    }
    Entry added = new Entry(runtime, hasHadoop3, first);
    first = added;
    return added.counts;
  }

  /** Runs with no known runtime are under the empty name. */
  public SortedMap<String, Counts> byRuntime() {
    SortedMap<String, Counts> all = new TreeMap<>();
    for (Entry entry = first; entry != null; entry = entry.next) {
      all.computeIfAbsent(entry.runtime, name -> new Counts()).addAll(entry.counts);
    }
    return all;
  }

  public Counts total() {
    return sum(entry -> true);
  }

  public Counts on(Target target) {
    return sum(entry -> target.includes(entry.runtime, entry.hasHadoop3));
  }

  /** The runs on all other runtimes. Those with no known runtime are on neither side. */
  public Counts off(Target target) {
    return sum(
        entry -> !entry.runtime.isEmpty() && !target.includes(entry.runtime, entry.hasHadoop3));
  }

  private Counts sum(Predicate<Entry> wanted) {
    Counts sum = new Counts();
    for (Entry entry = first; entry != null; entry = entry.next) {
      if (wanted.test(entry)) {
        sum.addAll(entry.counts);
      }
    }
    return sum;
  }
}
