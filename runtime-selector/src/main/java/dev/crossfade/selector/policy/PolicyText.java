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

  private static final String FORMAT = "1";

  /** Catches invisible characters and text that was not UTF-8, which would match nothing. */
  private static final Pattern GARBLED = Pattern.compile("[\\p{Cc}\\p{Cf}\\ufffd&&[^\\t]]");

  private final Set<String> runtimes;
  private final List<Rule> rules = new ArrayList<>();
  private @Nullable String defaultRuntime;

  private PolicyText(String text, Set<String> runtimes) {
    this.runtimes = runtimes;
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
    byte[] bytes = Streams.readUpTo(in, MAX_BYTES + 1);
    requireWithinLimit(bytes);
    return parse(new String(bytes, UTF_8), runtimes);
  }

  public static Policy parse(String text, Set<String> runtimes) {
    PolicyText parsed = new PolicyText(text, runtimes);
    if (parsed.defaultRuntime == null) {
      throw new CrossfadeException("the policy has no line 'default RUNTIME'");
    }
    return new Policy(parsed.defaultRuntime, parsed.rules);
  }

  /** Reads rules alone. */
  public static List<Rule> parseRules(String text, Set<String> runtimes) {
    PolicyText parsed = new PolicyText(text, runtimes);
    if (parsed.defaultRuntime != null) {
      throw new CrossfadeException("only 'use' and 'force' rules belong here, not 'default'");
    }
    return parsed.rules;
  }

  public static List<String> lines(Policy policy) {
    List<String> lines = new ArrayList<>();
    lines.add("format " + FORMAT);
    lines.add("default " + policy.defaultRuntime());
    policy.rules().forEach(rule -> lines.add(rule.toString()));
    return lines;
  }

  public static byte[] toBytes(Policy policy) {
    return (String.join("\n", lines(policy)) + "\n").getBytes(UTF_8);
  }

  /** Refuses a policy that nodes would refuse for its size. */
  public static void requireWithinLimit(Policy policy) {
    requireWithinLimit(toBytes(policy));
  }

  private static void requireWithinLimit(byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw new CrossfadeException("the policy is larger than the limit of 1 MiB");
    }
  }

  private void readLine(PolicyTokenizer tokens) {
    do {
      if (!tokens.atEndOfStatement()) {
        readStatement(tokens);
      }
    } while (tokens.take(';'));
    if (!tokens.atEnd()) {
      throw tokens.expected("the end of the line");
    }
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
    } else if (tokens.take("use")) {
      rules.add(new Rule(false, readRuntime(tokens), readConditions(tokens)));
    } else if (tokens.take("force")) {
      rules.add(new Rule(true, readRuntime(tokens), readConditions(tokens)));
    } else {
      throw tokens.expected("'default', 'use' or 'force' in UTF-8 text");
    }
  }

  private String readRuntime(PolicyTokenizer tokens) {
    return Runtimes.requireKnown(tokens.value("a runtime"), runtimes);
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
