package dev.crossfade.selector.policy;

import dev.crossfade.selector.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Finds the values that cannot mean what their author meant. The parser accepts them, because a
 * node must go on reading a stored policy that has one.
 */
public final class RuleValues {
  private static final String ONLY_STARS = "The only wildcard is *, which stands for any text";

  /** A user or a group may end in a dollar sign, as a machine's account does. */
  private static final Pattern OTHER_WILDCARD = Pattern.compile("[?%]|\\[.*]|\\{.*}|^\\^|\\.\\+");

  private static final Pattern REGULAR_EXPRESSION =
      Pattern.compile("[^|]\\|[^|]|\\.[*+]|\\\\d|\\[0-9]|^\\^|\\$$");
  private static final Pattern NOT_A_QUEUE_PATH = Pattern.compile("^\\.|\\.$|\\.\\.|^/?root/");
  private static final Pattern ASCII = Pattern.compile("\\p{ASCII}*");

  private RuleValues() {}

  /** Each is a sentence about a value that matches no application, with its fix. */
  public static List<String> mistakesIn(Rule rule) {
    List<String> mistakes = new ArrayList<>();
    rule.conditions.forEach(
        (attribute, values) -> {
          for (String value : values) {
            fixFor(attribute, value)
                .ifPresent(
                    fix -> mistakes.add(describe(attribute, value) + " cannot match. " + fix));
          }
        });
    return mistakes;
  }

  /** A job's name may hold any character, so these are no more than likely mistakes. */
  public static List<String> doubtsAbout(Rule rule) {
    List<String> doubts = new ArrayList<>();
    for (String name : rule.valuesOf(RuleAttribute.NAME)) {
      if (REGULAR_EXPRESSION.matcher(name).find()) {
        doubts.add(
            describe(RuleAttribute.NAME, name)
                + " is not a regular expression. "
                + ONLY_STARS
                + ", and commas separate alternatives");
      }
    }
    return doubts;
  }

  private static String describe(RuleAttribute attribute, String value) {
    return attribute + "=" + Printable.quote(value);
  }

  private static Optional<String> fixFor(RuleAttribute attribute, String value) {
    if (attribute == RuleAttribute.NAME) {
      return Optional.empty();
    }
    if (value.contains("|") || value.contains(",")) {
      return Optional.of(
          "Separate alternatives with commas, outside any quotes, as in "
              + attribute
              + "="
              + Printable.line(value.replaceAll("^\\(|\\)$", "").replaceAll(" *[|,]+ *", ",")));
    }
    if (value.startsWith("!")) {
      return Optional.of("A value cannot be negated. Put a rule for the exception first");
    }
    if (OTHER_WILDCARD.matcher(value).find()) {
      return Optional.of(ONLY_STARS);
    }
    if (!value.equals(value.trim())) {
      return Optional.of("Remove the spaces at its ends");
    }
    return fixForKind(attribute, value);
  }

  private static Optional<String> fixForKind(RuleAttribute attribute, String value) {
    String literal = value.replace("*", "");
    if (attribute == RuleAttribute.USER && (value.contains("@") || value.contains("/"))) {
      return Optional.of(
          "YARN knows a user by the short name, as in user="
              + Printable.line(value.replaceFirst("[/@].*", ""))
              + ". If your short names do have that character, write * in its place");
    }
    if (attribute == RuleAttribute.QUEUE && NOT_A_QUEUE_PATH.matcher(value).find()) {
      return Optional.of("A queue's path is names with dots between them, as in root.prod.etl");
    }
    int typeLength = YarnConfiguration.APPLICATION_TYPE_LENGTH;
    if (attribute == RuleAttribute.TYPE && literal.length() > typeLength) {
      return Optional.of("YARN keeps only the first " + typeLength + " characters of a type");
    }
    if (attribute == RuleAttribute.TAG && !ASCII.matcher(value).matches()) {
      return Optional.of("YARN allows only ASCII in a tag");
    }
    return Optional.empty();
  }
}
