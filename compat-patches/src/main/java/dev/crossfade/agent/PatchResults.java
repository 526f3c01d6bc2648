package dev.crossfade.agent;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** The outcome of each patch in one Hadoop, and the reason for each failure. */
public final class PatchResults {
  private final Map<String, Outcome> outcomes = new LinkedHashMap<>();
  private final Map<String, String> reasons = new LinkedHashMap<>();

  PatchResults() {}

  synchronized void put(String id, Outcome outcome) {
    outcomes.put(id, outcome);
  }

  /** The patches that depend on it fail with it. */
  synchronized void fail(String id, String reason) {
    outcomes.put(id, Outcome.FAILED);
    reasons.putIfAbsent(id, reason);
    for (String dependent : Patches.withDependents(Collections.singleton(id))) {
      if (outcomes.replace(dependent, Outcome.APPLIED, Outcome.FAILED)) {
        reasons.put(dependent, "it depends on " + id);
      }
    }
  }

  synchronized Set<String> applied() {
    Set<String> ids = new HashSet<>();
    for (Map.Entry<String, Outcome> patch : outcomes.entrySet()) {
      if (patch.getValue() == Outcome.APPLIED) {
        ids.add(patch.getKey());
      }
    }
    return ids;
  }

  /** By patch id. */
  public synchronized Map<String, Outcome> outcomes() {
    return new LinkedHashMap<>(outcomes);
  }

  /** The reason of each failed patch that stops a daemon, by its id. */
  public Map<String, String> failures() {
    return reasons(false);
  }

  /** The reason of each failed patch that is only an extra, by its id. */
  public Map<String, String> warnings() {
    return reasons(true);
  }

  private synchronized Map<String, String> reasons(boolean ofExtras) {
    Map<String, String> some = new LinkedHashMap<>();
    for (Map.Entry<String, String> patch : reasons.entrySet()) {
      if ((Patches.withId(patch.getKey()).group() == PatchGroup.EXTRAS) == ofExtras) {
        some.put(patch.getKey(), patch.getValue());
      }
    }
    return some;
  }

  /** Such as {@code patches applied: acl; not needed: libjars, umbilical; off: distcp}. */
  @Override
  public synchronized String toString() {
    Map<Outcome, StringJoiner> ids = new EnumMap<>(Outcome.class);
    for (Map.Entry<String, Outcome> patch : outcomes.entrySet()) {
      String id = patch.getKey();
      ids.putIfAbsent(patch.getValue(), new StringJoiner(", ", patch.getValue() + ": ", ""));
      requireNonNull(ids.get(patch.getValue()))
          .add(reasons.containsKey(id) ? id + " (" + reasons.get(id) + ")" : id);
    }
    StringJoiner line = new StringJoiner("; ", "patches ", "");
    for (StringJoiner group : ids.values()) {
      line.add(group.toString());
    }
    return line.toString();
  }
}
