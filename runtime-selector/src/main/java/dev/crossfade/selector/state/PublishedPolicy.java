package dev.crossfade.selector.state;

import dev.crossfade.selector.policy.Policy;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The newest published revision that can be used, and the newer ones that were refused. */
public final class PublishedPolicy {
  /** Before anything has been read. */
  public static final PublishedPolicy NONE = of(null);

  final @Nullable PolicyRevision inForce;
  private final List<String> refusals;
  private final boolean lost;

  /** The highest revision in the directory, good or bad. */
  final long newestRevision;

  /** Changes whenever a file in the directory does. */
  final @Nullable String listing;

  PublishedPolicy(
      @Nullable PolicyRevision inForce,
      List<String> refusals,
      boolean lost,
      long newestRevision,
      @Nullable String listing) {
    this.inForce = inForce;
    this.refusals = Collections.unmodifiableList(refusals);
    this.lost = lost;
    this.newestRevision = newestRevision;
    this.listing = listing;
  }

  /** What a node remembers from before its start. */
  public static PublishedPolicy of(@Nullable PolicyRevision remembered) {
    return new PublishedPolicy(remembered, Collections.emptyList(), false, 0, null);
  }

  /** Empty where the nodes' own settings apply. */
  public Optional<Policy> policy() {
    return inForce().flatMap(PolicyRevision::policy);
  }

  public Optional<PolicyRevision> inForce() {
    return Optional.ofNullable(inForce);
  }

  /** The number of the revision in force, or 0. */
  public long revision() {
    return inForce == null ? 0 : inForce.number;
  }

  /** The highest number in the state directory, even if that revision is refused, or 0. */
  public long newestRevision() {
    return newestRevision;
  }

  /** What is wrong with each newer revision. */
  public List<String> refusals() {
    return refusals;
  }

  /** Whether the revision in force is only remembered, and gone from the state directory. */
  public boolean isLost() {
    return lost;
  }
}
