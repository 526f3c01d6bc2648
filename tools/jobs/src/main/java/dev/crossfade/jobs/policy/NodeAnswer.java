package dev.crossfade.jobs.policy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.live.PluginStatus;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.policy.Policy;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What one NodeManager makes of a revision. */
public final class NodeAnswer {
  /** The kinds of answer, the worst first. */
  public enum Kind {
    REFUSES("is refused by %s"),
    SKIPS_RULES("applies only in part on %s"),
    USES_ANOTHER("is not in use on %s"),
    CANNOT_READ("cannot be read by %s"),
    SILENT("is not confirmed, as there is no answer from %s"),
    /** A plugin of an earlier release tells only what it found at its last check. */
    NOT_YET("is not yet confirmed by %s"),
    NO_PLUGIN("has no effect on %s without the plugin"),
    OBSERVES("has no effect on %s in observe-only mode"),
    ACCEPTS("is in use on %s");

    /** Follows the revision's name, and has a place for the nodes. */
    public final String sentence;

    Kind(String sentence) {
      this.sentence = sentence;
    }

    /** Whether the node is known to decide by something else. */
    public boolean isFailure() {
      return compareTo(CANNOT_READ) <= 0;
    }

    public boolean isUnknown() {
      return this == SILENT || this == NOT_YET;
    }
  }

  /** A revision, as a node that uses it shows it. */
  static final class Expected {
    private final long revision;
    private final String fingerprint;
    private final Set<String> runtimes;

    /** The metric {@code PolicyRevision}, which is 0 after a withdrawal. */
    private final long metric;

    Expected(long revision, Optional<Policy> policy) {
      this.revision = revision;
      this.fingerprint = policy.map(Policy::fingerprint).orElse("");
      this.runtimes = policy.map(Policy::runtimes).orElse(Collections.emptySet());
      this.metric = policy.isPresent() ? revision : 0;
    }
  }

  public final Kind kind;

  /** One line, which may be empty. */
  public final String detail;

  /** Whether its plugin is of a release that knows no holds. */
  public final boolean ignoresHolds;

  private NodeAnswer(Kind kind, String detail, boolean ignoresHolds) {
    this.kind = kind;
    this.detail = Printable.line(detail);
    this.ignoresHolds = ignoresHolds;
  }

  static NodeAnswer silent(String reason) {
    return new NodeAnswer(Kind.SILENT, reason, false);
  }

  /** Has the node read the state directory now. */
  static NodeAnswer of(LiveDaemon node, Expected expected) throws IOException {
    Map<String, String> current = new HashMap<>();
    for (JsonNode entry : node.endpoint().attribute("Crossfade:name=Policy", "Current")) {
      current.put(entry.path("key").asText(), entry.path("value").asText());
    }
    if (!current.isEmpty()) {
      return of(current, expected);
    }
    return PluginStatus.of(node)
        .map(plugin -> ofEarlierRelease(plugin, expected))
        .orElse(new NodeAnswer(Kind.NO_PLUGIN, "", false));
  }

  private static NodeAnswer of(Map<String, String> current, Expected expected) {
    String failure = current.get("Failure");
    if (failure != null) {
      return new NodeAnswer(Kind.CANNOT_READ, failure, false);
    }
    long used = Long.parseLong(current.getOrDefault("Revision", "0"));
    long newest = Long.parseLong(current.getOrDefault("NewestRevision", "0"));
    String refusal = current.get("Refusal");
    if (refusal != null && used < expected.revision && expected.revision <= newest) {
      return new NodeAnswer(Kind.REFUSES, inUse(used) + ". " + refusal, false);
    }
    // Another state directory may have a revision with the same number.
    if (used != expected.revision
        || !current.getOrDefault("Fingerprint", "").equals(expected.fingerprint)) {
      return new NodeAnswer(
          Kind.USES_ANOTHER,
          inUse(used) + ", and its state directory is " + current.get("StateDirectory"),
          false);
    }
    String lacked =
        lacked(expected.runtimes, Settings.split(current.getOrDefault("Runtimes", ""), ","));
    if (!lacked.isEmpty()) {
      return new NodeAnswer(
          Kind.SKIPS_RULES, "It lacks " + lacked + ", and skips those rules", false);
    }
    return new NodeAnswer(
        Boolean.parseBoolean(current.get("ObserveOnly")) ? Kind.OBSERVES : Kind.ACCEPTS, "", false);
  }

  /** Such a plugin refuses a whole revision that names a runtime which it lacks. */
  private static NodeAnswer ofEarlierRelease(PluginStatus plugin, Expected expected) {
    String lacked = lacked(expected.runtimes, plugin.runtimes().keySet());
    if (!lacked.isEmpty()) {
      return new NodeAnswer(
          Kind.REFUSES, inUse(plugin.policyRevision()) + ", as it lacks " + lacked, true);
    }
    return plugin.policyRevision() == expected.metric
        ? new NodeAnswer(Kind.ACCEPTS, "", true)
        : new NodeAnswer(
            Kind.NOT_YET, "Its earlier release of Crossfade takes up to 70 seconds to tell", true);
  }

  private static String inUse(long revision) {
    return "It uses " + (revision == 0 ? "its local policy" : "revision " + revision);
  }

  private static String lacked(Set<String> named, Collection<String> present) {
    Set<String> lacked = new TreeSet<>(named);
    lacked.removeAll(present);
    return String.join(", ", lacked);
  }
}
