package dev.crossfade.selector.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Streams;
import dev.crossfade.selector.runtime.Runtimes;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text form of a policy, which is the same in files, flags, settings and the state directory.
 *
 * <pre>
 * format 1
 * default hadoop2
 * force hadoop2 when user=billing
 * use hadoop3 when queue=etl,adhoc name="nightly *"
 * </pre>
 */
public final class PolicyText {
  /** Room for about 20,000 rules. */
  public static final int MAX_BYTES = 1 << 20;

  /** Begins a comment that Crossfade writes about one revision, and does not carry to the next. */
  public static final String NOTE = "#: ";

  /** Notes, and the first line that {@code policy show} prints. */
  private static final Pattern NOT_KEPT =
      Pattern.compile(NOTE + ".*|# Revision \\d+ in \\S+|# Nothing usable is published in .*");

  private static final String FORMAT = "1";

  /** Catches invisible characters and text that was not UTF-8, which would match nothing. */
  private static final Pattern GARBLED = Pattern.compile("[\\p{Cc}\\p{Cf}\\ufffd&&[^\\t]]");

  private final UnaryOperator<String> runtimeCheck;
  private final List<Rule> rules = new ArrayList<>();
  private @Nullable String defaultRuntime;
  private Comments defaultComments = Comments.NONE;

  /** The comments and blank lines since the last rule or default. */
  private final List<String> pending = new ArrayList<>();

  private PolicyText(String text, UnaryOperator<String> runtimeCheck) {
    this.runtimeCheck = runtimeCheck;
    String[] lines = text.replaceFirst("^\\ufeff", "").split("\\R", -1);
    for (int i = 0; i < lines.length; i++) {
      try {
        readLine(new PolicyTokenizer(lines[i]));
      } catch (CrossfadeException e) {
        throw lines.length == 1 ? e : e.at("line " + (i + 1));
      }
    }
  }

  /** Reads a whole policy in UTF-8. It may name only the given runtimes. */
  public static Policy read(InputStream in, Set<String> runtimes) throws IOException {
    return parse(readText(in), runtimes);
  }

  public static String readText(InputStream in) throws IOException {
    byte[] bytes = Streams.readUpTo(in, MAX_BYTES + 1);
    requireWithinLimit(bytes);
    return new String(bytes, UTF_8);
  }

  public static Policy parse(String text, Set<String> runtimes) {
    return new PolicyText(text, name -> Runtimes.requireKnown(name, runtimes)).policy();
  }

  /** Reads a policy that may name any runtime. */
  public static Policy parse(String text) {
    return new PolicyText(text, PolicyText::requireName).policy();
  }

  /** Reads rules alone. */
  public static List<Rule> parseRules(String text, Set<String> runtimes) {
    return new PolicyText(text, name -> Runtimes.requireKnown(name, runtimes)).rulesAlone();
  }

  /** Reads rules that may name any runtime. */
  public static List<Rule> parseRules(String text) {
    return new PolicyText(text, PolicyText::requireName).rulesAlone();
  }

  private static String requireName(String runtime) {
    if (!Runtimes.isName(runtime)) {
      throw new CrossfadeException(Printable.quote(runtime) + " cannot name a runtime");
    }
    return runtime;
  }

  private Policy policy() {
    if (defaultRuntime == null) {
      throw new CrossfadeException("the policy has no line 'default RUNTIME'");
    }
    return new Policy(defaultRuntime, defaultComments, rules, new Comments(pending, ""));
  }

  private List<Rule> rulesAlone() {
    if (defaultRuntime != null) {
      throw new CrossfadeException("only 'use' and 'force' rules belong here, not 'default'");
    }
    return rules;
  }

  /** The policy with its comments, and with one statement on each line. */
  public static List<String> lines(Policy policy) {
    List<String> lines = new ArrayList<>();
    policy.defaultComments.addTo(lines, "default " + policy.defaultRuntime());
    policy.rules().forEach(rule -> rule.comments.addTo(lines, rule.toString()));
    policy.closingComments.addTo(lines, "");
    while (lines.get(lines.size() - 1).isEmpty()) {
      lines.remove(lines.size() - 1);
    }
    lines.add(0, "format " + FORMAT);
    return lines;
  }

  public static byte[] toBytes(Policy policy) {
    return (String.join("\n", lines(policy)) + "\n").getBytes(UTF_8);
  }

  /** Refuses a policy that nodes would refuse for its size. */
  public static void requireWithinLimit(byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw new CrossfadeException("the policy is larger than the limit of 1 MiB");
    }
  }

  private void readLine(PolicyTokenizer tokens) {
    boolean blank = tokens.atEnd();
    do {
      if (!tokens.atEndOfStatement()) {
        readStatement(tokens);
      }
    } while (tokens.take(';'));
    if (!tokens.atEnd()) {
      throw tokens.expected("the end of the line");
    }
    String comment = tokens.takeComment();
    if ((blank || !comment.isEmpty()) && !NOT_KEPT.matcher(comment).matches()) {
      pending.add(comment);
    }
  }

  /** The comments of the statement that has just been read. */
  private Comments takeComments(PolicyTokenizer tokens) {
    Comments comments = new Comments(pending, tokens.takeComment());
    pending.clear();
    return comments;
  }

  private void readStatement(PolicyTokenizer tokens) {
    if (tokens.take("format")) {
      String format = tokens.value("a format number");
      if (!format.equals(FORMAT)) {
        throw new CrossfadeException(
            "this release of Crossfade reads format "
                + FORMAT
                + ", not "
                + Printable.quote(format));
      }
    } else if (tokens.take("default")) {
      if (defaultRuntime != null) {
        throw new CrossfadeException("the policy already has a default");
      }
      tokens.take('=');
      defaultRuntime = readRuntime(tokens);
      defaultComments = takeComments(tokens);
    } else if (tokens.take("use")) {
      readRule(false, tokens);
    } else if (tokens.take("force")) {
      readRule(true, tokens);
    } else {
      throw tokens.expected("'default', 'use' or 'force' in UTF-8 text");
    }
  }

  private void readRule(boolean forced, PolicyTokenizer tokens) {
    Rule rule = new Rule(forced, readRuntime(tokens), readConditions(tokens));
    rules.add(rule.with(takeComments(tokens)));
  }

  private String readRuntime(PolicyTokenizer tokens) {
    return runtimeCheck.apply(tokens.value("a runtime"));
  }

  private static Map<RuleAttribute, List<String>> readConditions(PolicyTokenizer tokens) {
    Map<RuleAttribute, List<String>> conditions = new EnumMap<>(RuleAttribute.class);
    if (tokens.atEndOfStatement()) {
      return conditions;
    }
    if (!tokens.take("when")) {
      throw tokens.expected("'when'");
    }
    do {
      if (!tokens.atCondition()) {
        throw tokens.expected("a condition such as queue=etl or name=\"two words\"");
      }
      RuleAttribute attribute = RuleAttribute.named(tokens.value("a condition"));
      tokens.take('=');
      if (conditions.put(attribute, attribute.normalize(readValues(tokens))) != null) {
        throw new CrossfadeException(
            attribute + " appears twice. List alternatives as " + attribute + "=a,b");
      }
    } while (tokens.take("and") || !tokens.atEndOfStatement());
    return conditions;
  }

  private static List<String> readValues(PolicyTokenizer tokens) {
    List<String> values = new ArrayList<>();
    do {
      String value = tokens.value("a value");
      if (value.isEmpty() || GARBLED.matcher(value).find()) {
        throw new CrossfadeException(
            Printable.quote(value)
                + " is empty, has an invisible character, or was not saved as UTF-8");
      }
      values.add(value);
    } while (tokens.take(',') && !tokens.atEndOfStatement() && !tokens.atCondition());
    return values;
  }
}
