package dev.crossfade.cli.conf;

import dev.crossfade.patch.conf.PlainNumbers;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;

/** Tells whether two spellings mean the same to Hadoop. */
public final class Values {
  private static final Pattern DECIMAL =
      Pattern.compile("([+-]?(?:\\d{1,30}(?:\\.\\d{0,30})?|\\.\\d{1,30}))(?:(?<=\\.\\d{1,30})f)?");
  private static final Pattern HEX = Pattern.compile("0x(\\p{XDigit}{1,15})");
  private static final Pattern TIME = Pattern.compile("-?\\d{1,18}(ns|us|ms|s|m|h|d)");
  private static final Pattern SIZE = Pattern.compile("\\d{1,18}[kmgtpe]");
  private static final Pattern AROUND_COMMA = Pattern.compile("\\s*+,\\s*+");
  private static final Pattern BLANKS = Pattern.compile("\\s++");

  private final List<Release> releases;

  /** The releases' code tells the unit of each key. */
  public Values(Release... releases) {
    this.releases = Arrays.asList(releases);
  }

  public boolean same(String key, String one, String other) {
    String left = tidy(one);
    String right = tidy(other);
    if (left.equals(right)) {
      return true;
    }
    // 2.1 is not 2.10.
    if (key.endsWith("version") || key.endsWith("release")) {
      return false;
    }
    left = left.toLowerCase(Locale.ROOT);
    right = right.toLowerCase(Locale.ROOT);
    if (left.equals("true") || left.equals("false")) {
      return left.equals(right);
    }
    if (TIME.matcher(left).matches() && TIME.matcher(right).matches()) {
      return inUnit(left, TimeUnit.NANOSECONDS) == inUnit(right, TimeUnit.NANOSECONDS);
    }
    Optional<BigDecimal> number = number(key, left);
    return number.isPresent()
        && number(key, right).filter(value -> value.compareTo(number.get()) == 0).isPresent();
  }

  /** The value on one line, as Hadoop's readers of lists and options see it. */
  public static String tidy(String value) {
    return AROUND_COMMA
        .matcher(BLANKS.matcher(value.trim()).replaceAll(" "))
        .replaceAll(",")
        .replaceFirst("(?<=.),$", "");
  }

  /** What the value comes to in the key's own unit. */
  public Optional<BigDecimal> number(String key, String value) {
    String text = value.trim().toLowerCase(Locale.ROOT);
    Matcher decimal = DECIMAL.matcher(text);
    if (decimal.matches()) {
      return Optional.of(new BigDecimal(decimal.group(1)));
    }
    Matcher hex = HEX.matcher(text);
    if (hex.matches()) {
      return Optional.of(BigDecimal.valueOf(Long.parseLong(hex.group(1), 16)));
    }
    return hasUnit(text) ? withoutUnit(key, text).map(BigDecimal::valueOf) : Optional.empty();
  }

  public static boolean hasUnit(String value) {
    String text = value.trim().toLowerCase(Locale.ROOT);
    return TIME.matcher(text).matches() || SIZE.matcher(text).matches();
  }

  private Optional<Long> withoutUnit(String key, String text) {
    if (TIME.matcher(text).matches()) {
      for (Release release : releases) {
        Optional<TimeUnit> unit = release.uses().timeUnitOf(key);
        if (unit.isPresent()) {
          return Optional.of(inUnit(text, unit.get()));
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
