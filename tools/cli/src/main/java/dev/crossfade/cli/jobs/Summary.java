package dev.crossfade.cli.jobs;

import dev.crossfade.jobs.history.Verdict;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What is known once all rows are. */
final class Summary {
  long applications;
  long applicationsOnTarget;

  /** Those of the names with too few runs to be judged. */
  long applicationsOfRareJobs;

  /** Also those beyond the limit. */
  long rows;

  /** Empty if no jobs were judged. */
  final Map<Verdict, Long> verdicts = new EnumMap<>(Verdict.class);

  final List<String> damaged = new ArrayList<>();
}
