package dev.crossfade.selector.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The runtimes of one node. */
public final class Runtimes {
  /**
   * The value of {@code crossfade.unpinned-runtime} that refuses, so no runtime may be called so.
   */
  public static final String FAIL = "fail";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,39}");

  private final Map<String, HadoopRuntime> byName = new LinkedHashMap<>();
  private final List<HadoopRuntime> oldestFirst;

  private Runtimes(List<HadoopRuntime> runtimes) {
    runtimes.forEach(runtime -> byName.put(runtime.name(), runtime));
    List<HadoopRuntime> sorted = new ArrayList<>(runtimes);
    sorted.sort(Comparator.comparing(HadoopRuntime::version));
    oldestFirst = Collections.unmodifiableList(sorted);
  }

  /**
   * Finds every runtime that the settings list.
   *
   * @param daemonEnvironment gives the JDK and configuration directory of runtimes that name none
   */
  public static Runtimes from(Settings settings, Map<String, String> daemonEnvironment) {
    return new Runtimes(
        namesIn(settings).stream()
            .map(name -> new RuntimeSettings(settings, name, daemonEnvironment).read())
            .collect(toList()));
  }

  /** The names in {@code crossfade.runtimes}. This needs none of the homes. */
  public static Set<String> namesIn(Settings settings) {
    return settings
        .parse(Names.RUNTIMES, Runtimes::parseNames)
        .filter(names -> !names.isEmpty())
        .orElseThrow(
            () ->
                new CrossfadeException(
                    Names.RUNTIMES
                        + " is not set. List the runtimes in yarn-site.xml, such as"
                        + " hadoop2,hadoop3"));
  }

  private static Set<String> parseNames(String text) {
    Set<String> names = new LinkedHashSet<>(Settings.split(text, "[,\\s\\h]"));
    for (String name : names) {
      if (!isName(name)) {
        throw new CrossfadeException(
            Printable.quote(name)
                + " cannot name a runtime. A name begins with a letter or a digit, has up to 40"
                + " letters, digits, dots, underscores and hyphens, and is not '"
                + FAIL
                + "'");
      }
    }
    return names;
  }

  public static boolean isName(String text) {
    return NAME.matcher(text).matches() && !text.equals(FAIL);
  }

  /**
   * Whether the key is a {@code crossfade.runtime.NAME.*} property of a runtime that has a home.
   * The runtime need not be listed, so that retiring one is a change to one property.
   */
  public static boolean isRuntimeKey(String key, Settings settings) {
    int dot = key.lastIndexOf('.');
    return key.startsWith(Names.RUNTIME_PREFIX)
        && RuntimeSettings.SUFFIXES.contains(key.substring(dot + 1))
        && settings.text(key.substring(0, dot) + ".home").isPresent();
  }

  /** Returns the name if it is one of the known ones, and otherwise lists those. */
  public static String requireKnown(String name, Set<String> known) {
    if (!known.contains(name)) {
      throw new CrossfadeException(
          "unknown runtime "
              + Printable.quote(name)
              + ". The valid ones are: "
              + String.join(", ", known));
    }
    return name;
  }

  public HadoopRuntime get(String name) {
    return requireNonNull(byName.get(requireKnown(name, names())));
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(byName.keySet());
  }

  /** By Hadoop version, and among equals in the order in which they are listed. */
  public List<HadoopRuntime> oldestFirst() {
    return oldestFirst;
  }
}
