package dev.crossfade.checks.doctor;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The findings so far. One that many daemons share is kept once, with their names. */
public final class Findings {
  private static final Comparator<Finding> ORDER =
      Comparator.comparing(Finding::id).thenComparing(Finding::problem);

  private final Set<Finding> general = new TreeSet<>(ORDER);
  private final Map<Finding, Set<String>> ofDaemons = new TreeMap<>(ORDER);
  private final Set<String> notChecked = new LinkedHashSet<>();

  synchronized void add(Finding finding) {
    general.add(finding);
  }

  synchronized void add(Finding finding, Object daemon) {
    ofDaemons.computeIfAbsent(finding, first -> new TreeSet<>()).add(daemon.toString());
  }

  synchronized void skip(String whatAndWhy) {
    notChecked.add(whatAndWhy);
  }

  /** By phase, errors first. */
  public synchronized List<Finding> all() {
    Set<Finding> all = new TreeSet<>(ORDER);
    all.addAll(general);
    ofDaemons.forEach((finding, daemons) -> all.add(finding.on(daemons)));
    return new ArrayList<>(all);
  }

  /** What could not be looked at, and why. */
  public synchronized List<String> notChecked() {
    return new ArrayList<>(notChecked);
  }
}
