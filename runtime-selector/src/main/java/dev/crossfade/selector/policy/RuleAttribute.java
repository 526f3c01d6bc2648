package dev.crossfade.selector.policy;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a rule can ask about an application. */
enum RuleAttribute {
  USER,
  GROUP,
  QUEUE,
  NAME,
  TYPE,
  TAG,
  CLIENT,
  PERCENT;

  private static final Pattern PERCENTAGE =
      Pattern.compile("100(\\.0{1,2})?|\\d{1,2}(\\.\\d{1,2})?");

  static RuleAttribute named(String word) {
    for (RuleAttribute attribute : values()) {
      if (attribute.name().equalsIgnoreCase(word)) {
        return attribute;
      }
    }
    throw new CrossfadeException(
        Printable.quote(word) + " is not a condition. Use one of " + Arrays.toString(values()));
  }

  /** Checks the values of one condition, and returns them in their one spelling. */
  List<String> normalize(List<String> values) {
    if (this == PERCENT) {
      String number = String.join(",", values).replaceFirst("%$", "");
      if (!PERCENTAGE.matcher(number).matches()) {
        throw new CrossfadeException(
            "percent must be one number from 0 to 100, such as 10 or 0.5, not "
                + Printable.quote(number));
      }
      return Collections.singletonList(number);
    }
    for (String value : values) {
      if (this == CLIENT && !value.matches("2|3|unknown")) {
        throw new CrossfadeException(
            "client must be 2, 3 or unknown, not " + Printable.quote(value));
      }
    }
    return values;
  }

  boolean matches(String value, ApplicationFacts application) {
    switch (this) {
      case USER:
        return Glob.matches(value, application.user);
      case GROUP:
        return application.groups.get().stream().anyMatch(group -> Glob.matches(value, group));
      case QUEUE:
        return Glob.matchesQueue(value, application.queue);
      case NAME:
        return Glob.matches(value, application.name);
      case TYPE:
        return matchesInAnyCase(value, application.type);
      case TAG:
        return application.tags.stream().anyMatch(tag -> matchesInAnyCase(value, tag));
      case CLIENT:
        return value.equals(application.clientLine.map(String::valueOf).orElse("unknown"));
      case PERCENT:
        return RecurringJob.isWithin(application.job(), Double.parseDouble(value));
    }
    throw new AssertionError(this);
  }

  /** What an application has in place of the values that a rule wants. */
  String describe(ApplicationFacts application) {
    switch (this) {
      case USER:
        return "its user is " + Printable.quote(application.user);
      case GROUP:
        return "its user's groups are "
            + Printable.quote(String.join(",", application.groups.get()));
      case QUEUE:
        return "its queue is " + Printable.quote(application.queue);
      case NAME:
        return "its name is " + Printable.quote(application.name);
      case TYPE:
        return "its type is " + Printable.quote(application.type);
      case TAG:
        return "its tags are " + Printable.quote(String.join(",", application.tags));
      case CLIENT:
        return "its client is " + application.clientLine.map(String::valueOf).orElse("unknown");
      case PERCENT:
        return "it is included from percent=" + RecurringJob.firstPercentOf(application.job());
    }
    throw new AssertionError(this);
  }

  boolean takesPatterns() {
    return this != CLIENT && this != PERCENT;
  }

  /** The value that every application matches. One may have no group and no tag. */
  Optional<String> valueForAll() {
    return this == GROUP || this == TAG || this == CLIENT
        ? Optional.empty()
        : Optional.of(this == PERCENT ? "100" : "*");
  }

  /**
   * Whether one value matches all that the other does. Only a star can match a star, so the
   * narrower pattern can stand for all its texts.
   */
  boolean covers(String broader, String narrower) {
    switch (this) {
      case QUEUE:
        return Glob.coversQueues(broader, narrower);
      case TYPE:
      case TAG:
        return matchesInAnyCase(broader, narrower);
      case PERCENT:
        return Double.parseDouble(broader) >= Double.parseDouble(narrower);
      default:
        return Glob.matches(broader, narrower);
    }
  }

  private static boolean matchesInAnyCase(String value, String text) {
    return Glob.matches(value.toLowerCase(Locale.ROOT), text.toLowerCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
