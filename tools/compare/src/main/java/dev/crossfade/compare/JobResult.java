package dev.crossfade.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that is known of one job. It fills as the comparison goes. */
public final class JobResult {
  public final String name;
  Verdict verdict = Verdict.MATCHED;
  public final List<String> notes = new ArrayList<>();
  @Nullable Run leader;
  @Nullable Run shadow;
  public final List<OutputComparison> outputs = new ArrayList<>();

  /** Each compared counter's value on the leader, then on the shadow. */
  public final Map<String, List<Long>> counters = new TreeMap<>();

  JobResult(String name) {
    this.name = name;
  }

  public Verdict verdict() {
    return verdict;
  }

  /** Empty if it could not be started. */
  public Optional<Run> leader() {
    return Optional.ofNullable(leader);
  }

  /** Empty if none ran. */
  public Optional<Run> shadow() {
    return Optional.ofNullable(shadow);
  }

  /** The most severe verdict is kept. */
  void record(Verdict found, String why) {
    verdict = found.compareTo(verdict) > 0 ? found : verdict;
    notes.add(why);
  }
}
