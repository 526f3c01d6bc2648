package dev.crossfade.selector.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.runtime.Runtimes;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One publication: a policy, or the withdrawal of the one before. */
public final class PolicyRevision {
  /** Nodes of earlier releases compare it byte for byte, so only the history has its note. */
  static final String WITHDRAWAL = "format 1\nwithdrawn\n";

  private static final Pattern NOTED_WITHDRAWAL =
      Pattern.compile("format 1\n(#.*\n){0,2}withdrawn\n");
  private static final Pattern COPY = Pattern.compile("(?s)(\\d{1,18}) (\\d{1,18})\n(.*)");

  final long number;

  /**
   * The file's time. Numbers begin again after a loss, so they alone cannot tell which is newer.
   */
  final long publishedAt;

  /** As it was published, so that a node restores it with all its comments. */
  final String text;

  private final @Nullable Policy policy;

  private PolicyRevision(long number, long publishedAt, String text) {
    this.number = number;
    this.publishedAt = publishedAt;
    this.text = text;
    this.policy = NOTED_WITHDRAWAL.matcher(text).matches() ? null : PolicyText.parse(text);
  }

  static PolicyRevision read(long number, long publishedAt, InputStream in) throws IOException {
    return new PolicyRevision(number, publishedAt, PolicyText.readText(in));
  }

  /** Refuses a text that nodes would refuse for its size. */
  static String textOf(Optional<Policy> policy, RevisionNote note) {
    List<String> lines =
        new ArrayList<>(
            policy.map(PolicyText::lines).orElse(Arrays.asList(WITHDRAWAL.split("\n"))));
    lines.addAll(1, note.lines());
    String text = String.join("\n", lines) + "\n";
    PolicyText.requireWithinLimit(text.getBytes(UTF_8));
    return text;
  }

  /** A node can do without a rule, but not without the default. */
  PolicyRevision requireDefaultIn(Set<String> runtimes) {
    policy().ifPresent(present -> Runtimes.requireKnown(present.defaultRuntime(), runtimes));
    return this;
  }

  /** Reads a node's copy. Its default must be one of the given runtimes. */
  public static PolicyRevision decode(String copy, Set<String> runtimes) {
    Matcher parts = COPY.matcher(copy);
    if (!parts.matches()) {
      throw new CrossfadeException("the file is not in the format of a copy of a policy");
    }
    return new PolicyRevision(
            Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), parts.group(3))
        .requireDefaultIn(runtimes);
  }

  /** The form of a node's copy. */
  public String encode() {
    return number + " " + publishedAt + "\n" + text;
  }

  public long number() {
    return number;
  }

  /** By the NameNode's clock. */
  public Instant time() {
    return Instant.ofEpochMilli(publishedAt);
  }

  public RevisionNote note() {
    return RevisionNote.in(text);
  }

  /** Empty for a withdrawal. */
  public Optional<Policy> policy() {
    return Optional.ofNullable(policy);
  }
}
