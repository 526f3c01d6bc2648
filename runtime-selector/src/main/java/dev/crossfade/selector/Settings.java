package dev.crossfade.selector;

import static java.util.stream.Collectors.toList;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Reads Hadoop properties as people type them, and names the property in every error. */
public final class Settings {
  private static final Pattern BLANKS_AROUND = Pattern.compile("^[\\s\\h]+|[\\s\\h]+$");
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9})\\h*(ms|s|m|h|d)");

  private final Configuration conf;

  public Settings(Configuration conf) {
    this.conf = conf;
  }

  /** The trimmed value, unless it is missing or blank. */
  public Optional<String> text(String key) {
    return Optional.ofNullable(conf.get(key))
        .map(value -> BLANKS_AROUND.matcher(value).replaceAll(""))
        .filter(value -> !value.isEmpty());
  }

  /** The value as the parser reads it. The parser may throw {@link CrossfadeException}. */
  public <T> Optional<T> parse(String key, Function<String, T> parser) {
    try {
      return text(key).map(parser);
    } catch (CrossfadeException e) {
      throw e.at(key);
    } catch (IllegalArgumentException e) {
      throw new CrossfadeException(key + ": " + e.getMessage(), e);
    }
  }

  public boolean flag(String key) {
    return parse(key, Settings::parseFlag).orElse(false);
  }

  public Duration duration(String key, Duration fallback) {
    return parse(key, Settings::parseDuration).orElse(fallback);
  }

  /** The names of all properties under {@code crossfade.}. */
  public Set<String> keys() {
    Set<String> keys = new TreeSet<>();
    for (Map.Entry<String, String> property : conf) {
      if (property.getKey().startsWith(Names.PREFIX)) {
        keys.add(property.getKey());
      }
    }
    return keys;
  }

  /** The trimmed, non-empty pieces between the separators. */
  public static List<String> split(String text, String separatorRegex) {
    return Stream.of(text.split(separatorRegex, -1))
        .map(piece -> BLANKS_AROUND.matcher(piece).replaceAll(""))
        .filter(piece -> !piece.isEmpty())
        .collect(toList());
  }

  /** Unlike {@code Configuration.getBoolean}, it does not take a typo for the default. */
  public static boolean parseFlag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new CrossfadeException(Printable.quote(text) + " is neither true nor false");
    }
    return Boolean.parseBoolean(text);
  }

  private static Duration parseDuration(String text) {
    Matcher parts = DURATION.matcher(text.toLowerCase(Locale.ROOT));
    if (!parts.matches() || Long.parseLong(parts.group(1)) == 0) {
      throw new CrossfadeException(
          Printable.quote(text)
              + " is not a positive time with a unit, such as 500ms, 30s, 10m or 1h");
    }
    Configuration one = new Configuration(false);
    one.set("time", parts.group(1) + parts.group(2));
    return Duration.ofMillis(one.getTimeDuration("time", 0, TimeUnit.MILLISECONDS));
  }
}
