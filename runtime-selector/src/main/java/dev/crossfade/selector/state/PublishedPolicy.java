package dev.crossfade.selector.state;

import dev.crossfade.selector.policy.Policy;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The newest published policy that can be used, and the newer ones that were refused. */
public final class PublishedPolicy {
  /** Before anything has been read. */
  public static final PublishedPolicy NONE =
      new PublishedPolicy(null, 0, Collections.emptyList(), 0, "");

  private final @Nullable Policy policy;
  private final long revision;
  private final List<String> refusals;

  /** The highest revision in the folder, good or bad. */
  final long newestRevision;

  /** Changes whenever a file in the folder does. */
  final String listing;

  PublishedPolicy(
      @Nullable Policy policy,
      long revision,
      List<String> refusals,
      long newestRevision,
      String listing) {
    this.policy = policy;
    this.revision = revision;
    this.refusals = Collections.unmodifiableList(refusals);
    this.newestRevision = newestRevision;
    this.listing = listing;
  }

  /** Empty where the nodes' own settings apply. */
  public Optional<Policy> policy() {
    return Optional.ofNullable(policy);
  }

  /** The revision of {@link #policy()}, or 0. */
  public long revision() {
    return revision;
  }

  /** What is wrong with each newer revision. */
  public List<String> refusals() {
    return refusals;
  }
}
