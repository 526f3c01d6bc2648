package dev.crossfade.selector.policy;

/** Matches text against a pattern in which {@code *} stands for anything, without backtracking. */
public final class Glob {
  private Glob() {}

  /** Schedulers and versions differ in whether they report {@code etl} or {@code root.a.etl}. */
  public static boolean matchesQueue(String pattern, String queue) {
    String leaf = leafOf(queue);
    return matches(pattern, queue)
        || matches("root." + pattern, queue)
        || matches(pattern, leaf)
        || (queue.equals(leaf) && pattern.endsWith("." + leaf));
  }

  /** Whether a pattern matches each queue that the other does, however it is reported. */
  static boolean coversQueues(String broader, String narrower) {
    String leaf = leafOf(narrower);
    boolean asPath = matches(broader, narrower) || matches("root." + broader, narrower);
    if (leaf.equals(narrower) || leaf.contains("*")) {
      return asPath;
    }
    return matches(broader, leaf) || (asPath && matchesQueue(broader, leaf));
  }

  static String leafOf(String queue) {
    return queue.substring(queue.lastIndexOf('.') + 1);
  }

  public static boolean matches(String pattern, String text) {
    if (pattern.indexOf('*') < 0) {
      return pattern.equals(text);
    }
    String[] pieces = pattern.split("\\*", -1);
    String last = pieces[pieces.length - 1];
    if (!text.startsWith(pieces[0]) || !text.endsWith(last)) {
      return false;
    }
    int position = pieces[0].length();
    for (int i = 1; i < pieces.length - 1; i++) {
      int found = text.indexOf(pieces[i], position);
      if (found < 0) {
        return false;
      }
      position = found + pieces[i].length();
    }
    return position <= text.length() - last.length();
  }
}
