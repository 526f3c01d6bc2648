package dev.crossfade.yarn.launch;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Orders a script's variables so that each follows those that it refers to. Hadoop 3's own order
 * overlooks the {@code B} of {@code $A$B}, which Hadoop 2.7 may have exported in time.
 */
final class ExportOrder {
  private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\{[#!]?)?([A-Za-z_]\\w*)");

  private ExportOrder() {}

  static Set<String> of(Map<String, String> environment) {
    Set<String> ordered = new LinkedHashSet<>();
    Set<String> visited = new HashSet<>();
    // A job decides how long a chain of references is, so this does not recurse.
    Deque<String> pending = new ArrayDeque<>(environment.keySet());
    while (!pending.isEmpty()) {
      String name = pending.getFirst();
      if (visited.add(name)) {
        referencesIn(environment.getOrDefault(name, "")).stream()
            .filter(other -> environment.containsKey(other) && !visited.contains(other))
            .forEach(pending::addFirst);
      } else {
        ordered.add(pending.removeFirst());
      }
    }
    return ordered;
  }

  static List<String> referencesIn(String value) {
    List<String> names = new ArrayList<>();
    Matcher reference = REFERENCE.matcher(value);
    while (reference.find()) {
      names.add(reference.group(1));
    }
    return names;
  }
}
