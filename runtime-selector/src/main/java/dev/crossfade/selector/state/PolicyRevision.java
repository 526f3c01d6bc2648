package dev.crossfade.selector.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Streams;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One publication: a policy, or the withdrawal of the one before. */
public final class PolicyRevision {
  private static final String WITHDRAWAL = "format 1\nwithdrawn\n";
  private static final Pattern COPY = Pattern.compile("(?s)(\\d{1,18}) (\\d{1,18})\n(.*)");

  final long number;

  /**
   * The file's time. Numbers begin again after a loss, so they alone cannot tell which is newer.
   */
  final long publishedAt;

  private final @Nullable Policy policy;

  private PolicyRevision(long number, long publishedAt, @Nullable Policy policy) {
    this.number = number;
    this.publishedAt = publishedAt;
    this.policy = policy;
  }

  static PolicyRevision read(long number, long publishedAt, InputStream in, Set<String> runtimes)
      throws IOException {
    byte[] text = Streams.readUpTo(in, PolicyText.MAX_BYTES + 1);
    boolean withdrawn = Arrays.equals(text, textOf(Optional.empty()));
    return new PolicyRevision(
        number,
        publishedAt,
        withdrawn ? null : PolicyText.read(new ByteArrayInputStream(text), runtimes));
  }

  static byte[] textOf(Optional<Policy> policy) {
    return policy.map(PolicyText::toBytes).orElseGet(() -> WITHDRAWAL.getBytes(UTF_8));
  }

  /** Reads a node's copy. It may name only the given runtimes. */
  public static PolicyRevision decode(String copy, Set<String> runtimes) throws IOException {
    Matcher parts = COPY.matcher(copy);
    if (!parts.matches()) {
      throw new CrossfadeException("the file is not in the format of a copy of a policy");
    }
    return read(
        Long.parseLong(parts.group(1)),
        Long.parseLong(parts.group(2)),
        new ByteArrayInputStream(parts.group(3).getBytes(UTF_8)),
        runtimes);
  }

  /** The form of a node's copy. */
  public String encode() {
    return number + " " + publishedAt + "\n" + new String(textOf(policy()), UTF_8);
  }

  Optional<Policy> policy() {
    return Optional.ofNullable(policy);
  }
}
