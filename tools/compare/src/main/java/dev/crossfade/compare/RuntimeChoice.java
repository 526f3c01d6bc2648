package dev.crossfade.compare;

import static dev.crossfade.cluster.message.UsageException.require;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The runtimes of a batch's leaders and shadows. */
final class RuntimeChoice {
  /** Empty if this host's settings do not list them. */
  final List<String> listed = new ArrayList<>();

  final Optional<String> policyDefault;

  /**
   * Whether a leader runs where the job always does. It writes the real output, and a job that a
   * rule or a hold keeps off the default runtime is likely to break there.
   */
  final boolean followsPolicy;

  /** The chosen runtime, or else the policy's default. */
  final String leader;

  private final @Nullable String shadow;

  /** Each of the two is null unless the user has chosen it. */
  RuntimeChoice(@Nullable String leader, @Nullable String shadow, Configuration conf)
      throws IOException {
    Settings settings = new Settings(conf);
    if (settings.text(Names.RUNTIMES).isPresent()) {
      listed.addAll(Runtimes.namesIn(settings));
    }
    require(
        !listed.isEmpty() || (leader != null && shadow != null),
        "Give --leader and --shadow, as the configuration does not set " + Names.RUNTIMES);
    followsPolicy = leader == null;
    this.leader = leader == null ? defaultRuntime(conf) : known(leader);
    this.shadow = shadow == null ? null : known(shadow);
    policyDefault = followsPolicy ? Optional.of(this.leader) : defaultIfKnown(conf);
    String usualShadow = shadowFor(this.leader);
    require(
        followsPolicy || !usualShadow.equals(leader),
        "The leader and the shadow are both " + leader);
  }

  String shadowFor(String leadersRuntime) {
    if (shadow != null) {
      return shadow;
    }
    List<String> others = new ArrayList<>(listed);
    others.remove(leadersRuntime);
    require(others.size() == 1, "Choose the shadow's runtime with --shadow, from " + others);
    return others.get(0);
  }

  private String defaultRuntime(Configuration conf) throws IOException {
    return new PolicyStore(new StateDirectory(conf), new LinkedHashSet<>(listed))
        .refresh(PublishedPolicy.NONE)
        .policy()
        .orElseGet(() -> Policy.local(new Settings(conf)))
        .defaultRuntime();
  }

  /** With both runtimes chosen, only the advice depends on it. */
  private Optional<String> defaultIfKnown(Configuration conf) {
    try {
      return listed.isEmpty() ? Optional.empty() : Optional.of(defaultRuntime(conf));
    } catch (IOException | CrossfadeException unknown) {
      return Optional.empty();
    }
  }

  /** A client's host need not list the runtimes. The nodes then check the name. */
  private String known(String runtime) {
    require(Runtimes.isName(runtime), Printable.quote(runtime) + " cannot name a runtime");
    return listed.isEmpty() ? runtime : Runtimes.requireKnown(runtime, new LinkedHashSet<>(listed));
  }
}
