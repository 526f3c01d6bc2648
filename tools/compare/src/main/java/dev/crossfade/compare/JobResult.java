package dev.crossfade.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that is known of one job. It fills as the comparison goes. */
final class JobResult {
  final String name;
  Verdict verdict = Verdict.MATCHED;
  final List<String> notes = new ArrayList<>();
  @Nullable Run leader;
  @Nullable Run shadow;
  final List<OutputComparison> outputs = new ArrayList<>();

  /** Each compared counter's value on the leader, then on the shadow. */
  final Map<String, List<Long>> counters = new TreeMap<>();

  JobResult(String name) {
    this.name = name;
  }

  /** The gravest verdict stands. */
  void judge(Verdict found, String why) {
    verdict = found.compareTo(verdict) > 0 ? found : verdict;
    notes.add(why);
  }
}
