package dev.crossfade.yarn.record;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.record.ApplicationRecord;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Records that this node has not yet seen in the journal, oldest first. They outlast an outage of
 * HDFS here, long after the ResourceManager has forgotten their applications.
 */
final class WaitingRecords {
  /** Over an hour of 1,000,000 applications a day, in about 50 MB. */
  static final int CAPACITY = 50_000;

  private final Map<String, Waiting> byApplication = new LinkedHashMap<>();

  /** Returns how many had to be dropped for these. */
  synchronized int addAll(List<ApplicationRecord> records) {
    int dropped = 0;
    for (ApplicationRecord record : records) {
      byApplication.putIfAbsent(record.application(), new Waiting(record));
      if (byApplication.size() > CAPACITY) {
        byApplication.remove(byApplication.keySet().iterator().next());
        dropped++;
      }
    }
    return dropped;
  }

  synchronized void retain(Predicate<ApplicationRecord> unrecorded) {
    byApplication.values().removeIf(waiting -> !unrecorded.test(waiting.record));
  }

  /** All of them if the oldest has waited this long, and otherwise none. */
  synchronized List<Waiting> dueAfter(Duration wait) {
    long now = System.nanoTime();
    boolean due =
        byApplication.values().stream().limit(1).anyMatch(old -> now - old.since >= wait.toNanos());
    return byApplication.values().stream().filter(any -> due).collect(toList());
  }

  synchronized int size() {
    return byApplication.size();
  }

  /** One record. Only the thread that writes changes it. */
  static final class Waiting {
    private final long since = System.nanoTime();
    volatile ApplicationRecord record;
    boolean pinRead;

    private Waiting(ApplicationRecord record) {
      this.record = record;
    }
  }
}
