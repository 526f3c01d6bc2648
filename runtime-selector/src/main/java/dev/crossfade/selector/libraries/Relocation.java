package dev.crossfade.selector.libraries;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Moves some libraries under a package that only Hadoop 3's own classes name. */
public final class Relocation {
  /** Not below {@code dev/crossfade}, whose classes the agent takes for its own. */
  public static final String PREFIX = "crossfade/hadoop3/";

  public static final Relocation NONE = of(Collections.emptySet());

  private static final Pattern SUFFIX = Pattern.compile("\\.(class|properties)$");

  private final Set<String> roots;

  /**
   * The classes, resource bundles and packages that a string with dots may name. Any other such
   * string is the name of a property, which users set, and so stays.
   */
  private final Set<String> namesWithDots;

  private Relocation(Set<String> roots, Set<String> namesWithDots) {
    this.roots = roots;
    this.namesWithDots = namesWithDots;
  }

  /** For names with slashes alone. */
  public static Relocation of(Set<String> roots) {
    return new Relocation(new HashSet<>(roots), Collections.emptySet());
  }

  static Relocation of(Set<String> roots, JarSet runtime) {
    Set<String> names = new HashSet<>();
    for (JarIndex jar : runtime.jars) {
      for (String file : jar.files()) {
        if (roots.contains(Packages.rootOf(file))) {
          names.add(SUFFIX.matcher(file).replaceFirst("").replace('/', '.'));
          names.add(Packages.packageOf(file).replace('/', '.'));
        }
      }
    }
    return new Relocation(new HashSet<>(roots), names);
  }

  Relocation without(Set<String> kept) {
    Set<String> others = new HashSet<>(roots);
    others.removeAll(kept);
    return new Relocation(others, namesWithDots);
  }

  boolean moves(String file) {
    return roots.contains(Packages.rootOf(file));
  }

  /** Renames what a name, a path, a descriptor or a generic signature mentions. */
  public String apply(String text) {
    if (text.indexOf('/') < 0) {
      return rootOfDotted(text).isEmpty() ? text : PREFIX.replace('/', '.') + text;
    }
    StringBuilder renamed = new StringBuilder(0);
    int[] copied = {0};
    forEachMention(
        text,
        (root, start) -> {
          renamed.append(text, copied[0], start).append(PREFIX);
          copied[0] = start;
        });
    return renamed.length() == 0 ? text : renamed.append(text, copied[0], text.length()).toString();
  }

  /** Adds the roots that {@link #apply} would move in this text. */
  void addMentions(String text, Set<String> mentioned) {
    if (text.indexOf('/') >= 0) {
      forEachMention(text, (root, start) -> mentioned.add(root));
    } else if (!rootOfDotted(text).isEmpty()) {
      mentioned.add(rootOfDotted(text));
    }
  }

  private String rootOfDotted(String text) {
    if (text.indexOf('.') < 0 || !namesWithDots.contains(text)) {
      return "";
    }
    String name = text.replace('.', '/');
    String root = roots.contains(name) ? name : Packages.rootOf(name);
    return roots.contains(root) ? root : "";
  }

  /** A name is at the start, or follows the L of a descriptor. */
  private void forEachMention(String text, BiConsumer<String, Integer> action) {
    int start = text.startsWith("/") ? 1 : 0;
    do {
      // Most names are these, and this test spares them the search.
      if (!text.startsWith("java", start) && !text.startsWith(Packages.HADOOP, start)) {
        String root = Packages.rootAt(text, start);
        if (roots.contains(root)) {
          action.accept(root, start);
        }
      }
      start = text.indexOf('L', start) + 1;
    } while (start > 0);
  }
}
