package dev.crossfade.checks.conf;

import dev.crossfade.patch.interop.conf.PlainNumbers;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;

/** Spells values in a plainer way. {@link ReadValue} tells whether two are the same to Hadoop. */
public final class Values {
  private static final Pattern TIME = Pattern.compile("-?\\d{1,18}(ns|us|ms|s|m|h|d)");
  private static final Pattern SIZE = Pattern.compile("\\d{1,18}[kmgtpe]");
  private static final Pattern AROUND_COMMA = Pattern.compile("\\s*+,\\s*+");
  private static final Pattern BLANKS = Pattern.compile("\\s++");

  private Values() {}

  /** The value on one line, for a key whose reader splits it at commas and trims the parts. */
  public static String tidy(String value) {
    return AROUND_COMMA
        .matcher(BLANKS.matcher(value.trim()).replaceAll(" "))
        .replaceAll(",")
        .replaceFirst("(?<=.),$", "");
  }

  public static boolean hasUnit(String value) {
    String text = value.trim().toLowerCase(Locale.ROOT);
    return TIME.matcher(text).matches() || SIZE.matcher(text).matches();
  }

  /** What a value with a unit comes to in the key's own unit, which the release's code tells. */
  public static Optional<Long> withoutUnit(Release release, String key, String value) {
    String text = value.trim().toLowerCase(Locale.ROOT);
    if (TIME.matcher(text).matches()) {
      for (Getter getter : release.gettersOf(key)) {
        if (getter.timeUnit().isPresent()) {
          return Optional.of(inUnit(text, getter.timeUnit().get()));
        }
      }
    }
    // The daemons' jars may not be at hand.
    Optional<Long> known = PlainNumbers.of(key, text);
    if (known.isPresent() || !SIZE.matcher(text).matches()) {
      return known;
    }
    try {
      return Optional.of(TraditionalBinaryPrefix.string2long(text));
    } catch (IllegalArgumentException tooLarge) {
      return Optional.empty();
    }
  }

  private static long inUnit(String time, TimeUnit unit) {
    Configuration one = new Configuration(false);
    one.set("time", time);
    return one.getTimeDuration("time", 0, unit);
  }
}
