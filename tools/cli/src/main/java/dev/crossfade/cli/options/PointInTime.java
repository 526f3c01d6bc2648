package dev.crossfade.cli.options;

import dev.crossfade.selector.Printable;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * Reads the value of an option such as {@code --since}: a time ago, a date, or a date and time. A
 * date stands for the start of its day. Without an offset, the time zone is this host's.
 */
public final class PointInTime implements ITypeConverter<Instant> {
  /** For an option's description. */
  public static final String EXAMPLES = "7d, 12h, 90m, 2026-03-01 or '2026-03-01 14:30'";

  /** Only lower case counts, since 1M may be meant as a month. */
  private static final Pattern AGO = Pattern.compile("(\\d{1,9})([dhms])");

  /** Keeps a year at four digits, and so every time within what callers can print and convert. */
  private static final Pattern DATE_FIRST = Pattern.compile("\\d{4}-");

  private static final Duration LONGEST_AGO = Duration.ofDays(36_500);

  private final Clock clock;

  @SuppressWarnings("JavaTimeDefaultTimeZone") // Operators write times as their host shows them.
  public PointInTime() {
    this(Clock.systemDefaultZone());
  }

  PointInTime(Clock clock) {
    this.clock = clock;
  }

  @Override
  public Instant convert(String value) {
    String text = value.trim();
    Matcher ago = AGO.matcher(text);
    if (ago.matches()) {
      Duration duration = Duration.parse((ago.group(2).equals("d") ? "P" : "PT") + text);
      if (duration.compareTo(LONGEST_AGO) > 0) {
        throw new TypeConversionException(Printable.quote(value) + " is over 100 years ago");
      }
      return clock.instant().minus(duration);
    }
    if (!DATE_FIRST.matcher(text).lookingAt()) {
      throw notATime(value);
    }
    try {
      return dateAndTime(text.replace(' ', 'T')).toInstant();
    } catch (DateTimeException e) {
      throw notATime(value);
    }
  }

  private ZonedDateTime dateAndTime(String iso) {
    if (!iso.contains("T")) {
      return LocalDate.parse(iso).atStartOfDay(clock.getZone());
    }
    TemporalAccessor time =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, ZonedDateTime::from, LocalDateTime::from);
    return time instanceof ZonedDateTime
        ? (ZonedDateTime) time
        : ((LocalDateTime) time).atZone(clock.getZone());
  }

  private static TypeConversionException notATime(String value) {
    return new TypeConversionException(
        Printable.quote(value) + " is not a time such as " + EXAMPLES);
  }
}
