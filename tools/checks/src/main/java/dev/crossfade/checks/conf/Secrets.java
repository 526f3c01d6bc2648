package dev.crossfade.checks.conf;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Keeps passwords and keys out of what is printed. */
public final class Secrets {
  /** Also what a daemon of 2.10 or later serves in place of a secret. */
  public static final String HIDDEN = "<redacted>";

  private static final String SENSITIVE_KEYS = "hadoop.security.sensitive-config-keys";

  /** Hadoop's own list is missing on 2.7, and passes over ZooKeeper's and many vendors' secrets. */
  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i)passw|passphrase|pwd|secret(?!-?manager)|credentials?$|[._-](pass|token|auth|key)$"
              + "|(access|account|api|encryption|private|session)[._-]?key|\\.sas\\.|jaas");

  /** As in {@code user:PASSWORD@host}, {@code -Dx.password=PASSWORD} and a ZooKeeper digest. */
  private static final Pattern SECRET_INSIDE =
      Pattern.compile(
          "(?i)(://[^/:@\\s]{0,200}:)\\S+(?=@)"
              + "|((?:passw|pwd|secret|token|key|sig|credential)[\\w.-]{0,40}[=:]\\s?|digest:)"
              + "(?:\"[^\"]*\"|'[^']*'|\\S+)");

  /** A shorter one would match by chance, and so give itself away. */
  private static final int MIN_SOUGHT_LENGTH = 4;

  private final Set<String> keys = new HashSet<>();
  private final Set<String> values = new HashSet<>();
  private final Set<Integer> lengths = new TreeSet<>(Comparator.reverseOrder());

  /** Finds the secrets in all of these, by the lists of all of these. */
  public Secrets(EffectiveSettings... confs) {
    Set<String> expressions = new LinkedHashSet<>();
    Stream.of(confs)
        .forEach(conf -> expressions.addAll(Settings.split(conf.text(SENSITIVE_KEYS), "[,\\s]")));
    List<Pattern> patterns = expressions.stream().map(Secrets::compile).collect(toList());
    patterns.add(SECRET_KEY);
    for (EffectiveSettings conf : confs) {
      conf.all()
          .forEach(
              (key, setting) -> {
                if (!setting.isDefault()
                    && patterns.stream().anyMatch(pattern -> pattern.matcher(key).find())) {
                  add(key, setting.value().trim());
                }
              });
    }
  }

  private static Pattern compile(String expression) {
    try {
      return Pattern.compile(expression);
    } catch (PatternSyntaxException e) {
      throw new CrossfadeException(
          SENSITIVE_KEYS + ": " + Printable.quote(expression) + " is not a regular expression", e);
    }
  }

  private void add(String key, String value) {
    keys.add(key);
    if (value.length() >= MIN_SOUGHT_LENGTH && !value.matches("(?i)true|false")) {
      values.add(value);
      lengths.add(value.length());
    }
  }

  /** The value, less any secret that it is, or that a variable has brought into it. */
  public String show(String key, String value) {
    if (keys.contains(key)) {
      return HIDDEN;
    }
    StringBuilder shown = new StringBuilder();
    for (int at = 0; at < value.length(); ) {
      int length = secretAt(value, at);
      shown.append(length == 0 ? value.substring(at, at + 1) : HIDDEN);
      at += Math.max(1, length);
    }
    return SECRET_INSIDE.matcher(shown).replaceAll("$1$2" + HIDDEN);
  }

  /** The length of the longest secret that begins there, or 0. */
  private int secretAt(String text, int at) {
    for (int length : lengths) {
      if (at + length <= text.length() && values.contains(text.substring(at, at + length))) {
        return length;
      }
    }
    return 0;
  }
}
