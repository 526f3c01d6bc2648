package dev.crossfade.selector.libraries;

import java.util.regex.Pattern;

/** What a package's name tells about its classes. All names have slashes. */
final class Packages {
  static final String HADOOP = "org/apache/hadoop/";

  private static final String COMMONS = "org/apache/commons/";
  private static final Pattern STANDARD = Pattern.compile("(javax?|jakarta|org/(w3c|xml))(/|$)");

  private Packages() {}

  static String packageOf(String file) {
    return file.substring(0, Math.max(file.lastIndexOf('/'), 0));
  }

  /** The top package of the file's library, such as {@code com/google/common}. */
  static String rootOf(String file) {
    return rootAt(file, 0);
  }

  /** The same for a name that begins inside a longer text, such as a descriptor. */
  static String rootAt(String text, int start) {
    int parts = text.startsWith(COMMONS, start) ? 4 : 3;
    int end = start;
    for (int i = start; parts > 0 && i < text.length(); i++) {
      char letter = text.charAt(i);
      if (letter == '/') {
        end = i;
        parts--;
      } else if (letter == ';' || letter == '<') {
        break;
      }
    }
    return text.substring(start, end);
  }

  /** Whether it belongs to an API that has several implementations, such as servlets. */
  static boolean isStandard(String name) {
    return STANDARD.matcher(name).lookingAt();
  }

  static String topLevelClassOf(String name) {
    int nested = name.indexOf('$', name.lastIndexOf('/') + 2);
    return nested < 0 ? name : name.substring(0, nested);
  }
}
