package dev.crossfade.checks.conf;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.crossfade.checks.conf.HadoopClasses.Load;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The keys that a release's code names, and how it reads them. The compiler copies a constant to
 * each place that uses it, so a key that is only declared, or only deprecated, does not count.
 */
public final class KeyUses {
  private static final Pattern PLACEHOLDER = Pattern.compile("%(\\d+\\$)?[sd]");

  /** Two parts of a key, so that {@code %s.%s} and {@code dfs.%s} do not match every key. */
  private static final Pattern TWO_WORDS = Pattern.compile("\\w.*\\..*\\w");

  private final HadoopClasses classes;
  private final KeyTracer tracer;

  /** Each format, with the keys that it can give. */
  private final Map<String, Pattern> formats = new HashMap<>();

  KeyUses(HadoopClasses classes) {
    this.classes = classes;
    this.tracer = new KeyTracer(classes);
    classes.constants().stream().filter(text -> text.contains("%")).forEach(this::addFormat);
  }

  private void addFormat(String format) {
    String[] parts = PLACEHOLDER.split(format, -1);
    if (parts.length > 1 && TWO_WORDS.matcher(String.join("", parts)).find()) {
      formats.put(
          format, Pattern.compile(Stream.of(parts).map(Pattern::quote).collect(joining(".+"))));
    }
  }

  /** Whether the code names the key, perhaps but for the ids of a nameservice and a daemon. */
  public synchronized boolean surelyReads(String key) {
    String stem = key;
    for (int ids = 0; ids < 2 && !isUsed(stem) && stem.split("\\.", -1).length > 3; ids++) {
      stem = stem.substring(0, stem.lastIndexOf('.'));
    }
    return isUsed(stem);
  }

  /** Also true where the code could build the key, from a format or from a prefix. */
  public synchronized boolean mayRead(String key) {
    if (surelyReads(key) || isUsed(key + ".") || !formatsOf(key).isEmpty()) {
      return true;
    }
    int first = key.indexOf('.');
    for (int dot = first; dot >= 0; dot = key.indexOf('.', dot + 1)) {
      String prefix = key.substring(0, dot + 1);
      String rest = key.substring(dot + 1);
      // Any key may follow hadoop.http.authentication., but fs. or yarn. alone tells too little.
      boolean built =
          dot > first
              ? isUsed(prefix) || (isUsed(key.substring(0, dot)) && isUsedAsEnd(rest))
              : isUsed(prefix) && (isUsed(rest) || surroundsAName(prefix, rest));
      if (built) {
        return true;
      }
    }
    return false;
  }

  /** The dot before it may be a constant of its own. */
  private boolean isUsedAsEnd(String rest) {
    return isUsed(rest) || isUsed("." + rest);
  }

  /** Whether one method has both ends of the key, as in {@code "fs." + scheme + ".impl"}. */
  private boolean surroundsAName(String prefix, String rest) {
    int dot = rest.indexOf('.');
    return dot >= 0
        && classes.loadsOf(rest.substring(dot)).stream()
            .anyMatch(
                end ->
                    classes.loadsOf(prefix).stream().anyMatch(start -> start.method == end.method));
  }

  /** Whether some of the code fails on a value with a unit. */
  public boolean needsPlainNumber(String key) {
    return gettersOf(key).stream().anyMatch(Getter::needsPlainNumber);
  }

  /** Every way in which the code reads the key. Empty if none is known. */
  synchronized Set<Getter> gettersOf(String key) {
    Set<Getter> getters = new HashSet<>();
    for (String constant :
        Stream.concat(Stream.of(key), formatsOf(key).stream()).collect(toList())) {
      for (Load load : classes.loadsOf(constant)) {
        getters.addAll(tracer.gettersOf(load));
      }
    }
    return getters;
  }

  private List<String> formatsOf(String key) {
    return formats.entrySet().stream()
        .filter(format -> format.getValue().matcher(key).matches() && isUsed(format.getKey()))
        .map(Map.Entry::getKey)
        .collect(toList());
  }

  private boolean isUsed(String constant) {
    return !classes.loadsOf(constant).isEmpty();
  }
}
