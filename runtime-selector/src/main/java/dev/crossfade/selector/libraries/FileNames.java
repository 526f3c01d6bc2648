package dev.crossfade.selector.libraries;

import java.util.Collection;

/** Names for jars from several directories that are put into one. */
final class FileNames {
  private FileNames() {}

  static String unusedAmong(Collection<String> taken, String name) {
    String unused = name;
    for (int number = 2; taken.contains(unused); number++) {
      unused = number + "-" + name;
    }
    return unused;
  }
}
