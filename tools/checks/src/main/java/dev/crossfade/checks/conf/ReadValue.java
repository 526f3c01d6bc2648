package dev.crossfade.checks.conf;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.crossfade.cluster.conf.Setting;
import dev.crossfade.patch.interop.conf.PlainNumbers;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A key's value, with the release that reads it. Two are the same only if the getters to which the
 * releases pass that key say so. Where those are not known, the text decides.
 */
public final class ReadValue {
  private static final Pattern SEPARATORS = Pattern.compile("[\\s,]+");
  private static final Pattern NUMBER =
      Pattern.compile("(?i)[+-]?(0x\\p{XDigit}+|(\\d+\\.?\\d*|\\.\\d+)(e[+-]?\\d+)?[a-z]*)");

  /** A number that has no shorter spelling with the same unit. */
  private static final Pattern SHORTEST =
      Pattern.compile("-?(?:0|[1-9]\\d*)(?:\\.\\d*[1-9])?([a-z]*)");

  private final @Nullable Release release;
  private final String key;
  private final String text;
  private final boolean isDefault;

  /** The release is null for a daemon whose jars are not at hand. */
  public ReadValue(@Nullable Release release, String key, Setting setting) {
    this.release = release;
    this.key = key;
    this.text = setting.value();
    this.isDefault = setting.isDefault();
  }

  public boolean isSameAs(ReadValue other) {
    boolean sameText = text.equals(other.text);
    if (sameText && release == other.release) {
      return true;
    }
    // Each release spells its own defaults so that it can read them.
    if (isDefault && other.isDefault && Values.tidy(text).equals(Values.tidy(other.text))) {
      return true;
    }
    if (!sameText && !mayBeSpellingsOfOneValue(text.trim(), other.text.trim())) {
      return false;
    }
    if (getters().isEmpty() || other.getters().isEmpty()) {
      return sameText || (knownNumber().isPresent() && knownNumber().equals(other.knownNumber()));
    }
    return gettersAgreeWith(other, sameText);
  }

  private boolean gettersAgreeWith(ReadValue other, boolean sameText) {
    Optional<Map<Getter, Object>> own = read(text);
    Optional<Map<Getter, Object>> others = other.read(other.text);
    if (!own.isPresent() || !others.isPresent()) {
      return sameText && own.isPresent() == others.isPresent();
    }
    return agree(own.get().values(), others.get().values()) && (sameText || isSpellingOf(other));
  }

  /** Lets most runs skip reading Hadoop's classes. A wrong "no" only lists one value more. */
  private static boolean mayBeSpellingsOfOneValue(String one, String other) {
    if (withoutSeparators(one).equalsIgnoreCase(withoutSeparators(other))) {
      return true;
    }
    Matcher left = SHORTEST.matcher(one);
    Matcher right = SHORTEST.matcher(other);
    return NUMBER.matcher(one).matches()
        && NUMBER.matcher(other).matches()
        && !(left.matches() && right.matches() && left.group(1).equals(right.group(1)));
  }

  private static String withoutSeparators(String text) {
    return SEPARATORS.matcher(text).replaceAll("");
  }

  /**
   * Each release that can read both texts takes them for one value, and there is such a release.
   * Hadoop 2 reads only {@code 3}, and Hadoop 3 shows that this is {@code 3s}.
   */
  private boolean isSpellingOf(ReadValue other) {
    Optional<Boolean> here = read(other.text).map(Optional::of).map(read(text)::equals);
    Optional<Boolean> there =
        other.read(text).map(Optional::of).map(other.read(other.text)::equals);
    return (here.isPresent() || there.isPresent()) && here.orElse(true) && there.orElse(true);
  }

  /**
   * Where both releases make a list, a time or a number of one type, they make the same one. Texts
   * tell nothing, as the code may go on to parse them.
   */
  private static boolean agree(Collection<Object> results, Collection<Object> others) {
    return results.stream()
        .filter(result -> !(result instanceof String))
        .map(Object::getClass)
        .filter(type -> others.stream().anyMatch(type::isInstance))
        .allMatch(type -> results.stream().filter(type::isInstance).anyMatch(others::contains));
  }

  /** Lets a default of {@code 3s} meet a plain {@code 3} where a daemon's jars are not at hand. */
  private Optional<Long> knownNumber() {
    return isDefault || text.matches("\\d+") ? PlainNumbers.of(key, text) : Optional.empty();
  }

  private Set<Getter> getters() {
    return release == null ? Collections.emptySet() : release.gettersOf(key);
  }

  /** What each getter makes of a text. Empty if one of them cannot read it. */
  private Optional<Map<Getter, Object>> read(String value) {
    Map<Getter, Object> results = new HashMap<>();
    for (Getter getter : getters()) {
      Optional<Object> result = requireNonNull(release).read(getter, value);
      if (!result.isPresent()) {
        return Optional.empty();
      }
      results.put(getter, result.get());
    }
    return Optional.of(results);
  }

  /** What the release makes of it, for a reader who sees the same text on both sides. */
  public String explain() {
    return read(text)
        .map(
            results ->
                results.values().stream()
                    .map(ReadValue::show)
                    .distinct()
                    .sorted()
                    .collect(joining(" and as ", release + " reads it as ", "")))
        .orElse(release + " cannot read it");
  }

  private static String show(Object result) {
    if (result instanceof Collection) {
      return ((Collection<?>) result)
          .stream().map(ReadValue::show).collect(joining(", ", "[", "]"));
    }
    return result instanceof String ? "'" + result + "'" : result.toString();
  }
}
