package dev.crossfade.selector.policy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The comments before a statement of a policy, and the one on its line. */
final class Comments {
  static final Comments NONE = new Comments(Collections.emptyList(), "");

  /** Whole lines, of which an empty one is a blank line. */
  private final List<String> above;

  private final String beside;

  Comments(List<String> above, String beside) {
    this.above = new ArrayList<>(above);
    this.beside = beside;
  }

  boolean isEmpty() {
    return above.isEmpty() && beside.isEmpty();
  }

  /** Those that a blank line separates from the statement. They outlast it. */
  Comments detached() {
    return new Comments(above.subList(0, above.lastIndexOf("") + 1), "");
  }

  /** The rest, which are about the statement. */
  Comments attached() {
    return new Comments(above.subList(above.lastIndexOf("") + 1, above.size()), beside);
  }

  Comments after(Comments earlier) {
    List<String> all = new ArrayList<>(earlier.above);
    all.addAll(above);
    return new Comments(all, beside);
  }

  /** Adds the statement and its comments, with no two blank lines in a row. */
  void addTo(List<String> lines, String statement) {
    for (String line : above) {
      if (!line.isEmpty() || (!lines.isEmpty() && !lines.get(lines.size() - 1).isEmpty())) {
        lines.add(line);
      }
    }
    lines.add(beside.isEmpty() ? statement : statement + " " + beside);
  }
}
