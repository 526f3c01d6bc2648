package dev.crossfade.jobs.policy;

import dev.crossfade.cluster.conf.ClientSettings;
import dev.crossfade.cluster.conf.Login;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.IneffectiveRules;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.policy.Rule;
import dev.crossfade.selector.policy.RuntimeSelector;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.selector.state.PolicyHistory;
import dev.crossfade.selector.state.PolicyRevision;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.RevisionNote;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Reads and publishes a cluster's policy, as the current user. */
public final class PolicyAdmin {
  private final Configuration conf;
  private final Settings settings;
  private final Set<String> runtimeNames;
  private final StateDirectory state;
  private final PolicyStore policies;
  private final @Nullable Path confDir;

  private PolicyAdmin(Configuration conf, @Nullable Path confDir) {
    this.conf = conf;
    this.confDir = confDir;
    this.settings = new Settings(conf);
    this.runtimeNames = Runtimes.namesIn(settings);
    this.state = new StateDirectory(conf);
    this.policies = new PolicyStore(state, runtimeNames);
  }

  public static PolicyAdmin of(ClientSettings client) throws IOException {
    Configuration conf = client.connect();
    try {
      return new PolicyAdmin(conf, client.directory().orElse(null));
    } catch (CrossfadeException e) {
      throw e;
    } catch (RuntimeException e) {
      // Hadoop's clients throw these for unknown hosts.
      throw client.unusable(e);
    }
  }

  public StateDirectory state() {
    return state;
  }

  /** Where policies are published. */
  public String location() {
    return state.root().toString();
  }

  /** Reads the published policy, and warns of each revision that nodes refuse. */
  public PublishedPolicy published(Consumer<String> warnings) throws IOException {
    Login.require();
    PublishedPolicy published = policies.refresh(PublishedPolicy.NONE);
    published.refusals().forEach(refusal -> warnings.accept("crossfade: refused " + refusal));
    return published;
  }

  public Policy inForce(PublishedPolicy published) {
    return published.policy().orElseGet(this::local);
  }

  /** The policy in this host's settings. */
  public Policy local() {
    return Policy.local(settings);
  }

  public PolicyEdit edit(Policy start) {
    return new PolicyEdit(start, runtimeNames);
  }

  /** Publishes a policy, or withdraws the one in force. Returns the new revision. */
  public long publish(Optional<Policy> policy, PublishedPolicy base, String reason)
      throws IOException {
    try {
      return policies.publish(policy, RevisionNote.of(author(), reason), base);
    } catch (AccessControlException e) {
      throw mayNotWrite(e);
    }
  }

  CrossfadeException mayNotWrite(AccessControlException cause) throws IOException {
    return new CrossfadeException(
        String.format(
            "user %s may not write to %s. Run this as the NodeManagers' user or the HDFS superuser",
            UserGroupInformation.getCurrentUser().getShortUserName(), state.root()),
        cause);
  }

  /** Operators share the NodeManagers' account, so this also names who has switched to it. */
  static String author() throws IOException {
    String account = UserGroupInformation.getCurrentUser().getShortUserName();
    String person = System.getenv().getOrDefault("SUDO_USER", System.getProperty("user.name"));
    return person.equals(account) ? account : person + " as " + account;
  }

  /** Up to this many revisions, newest first, from a number downwards. */
  public List<PolicyRevision> history(long from, int most, Consumer<String> warnings)
      throws IOException {
    Login.require();
    return new PolicyHistory(state)
        .read(from, most, unreadable -> warnings.accept("crossfade: cannot read " + unreadable));
  }

  /** A revision from the history. */
  public PolicyRevision revision(long number) throws IOException {
    Consumer<String> unreadable =
        fault -> {
          throw new CrossfadeException("cannot read " + fault);
        };
    Login.require();
    return new PolicyHistory(state)
        .read(number, 1, unreadable).stream()
            .filter(found -> found.number() == number)
            .findFirst()
            .orElseThrow(
                () ->
                    new CrossfadeException(
                        "there is no revision "
                            + number
                            + ". 'crossfade policy history' lists those that are kept"));
  }

  /** The parts of a policy that do nothing, in a few lines. */
  public List<String> warningsAbout(Policy policy, Set<Rule> added) {
    Map<String, Integer> lines = new HashMap<>();
    try {
      runtimes().oldestFirst().forEach(it -> lines.put(it.name(), it.version().line()));
    } catch (CrossfadeException notInstalledHere) {
      // The warnings then allow for either version.
    }
    return PolicyWarnings.about(policy, added, new IneffectiveRules(policy, runtimeNames, lines));
  }

  /** Returns the name if it is one of the cluster's runtimes. */
  public String requireRuntime(String name) {
    return Runtimes.requireKnown(name.trim(), runtimeNames);
  }

  /** Reads a user's policy file, or standard input for {@code -}. */
  public Policy read(Path file) throws IOException {
    boolean standardInput = file.toString().equals("-");
    if (!standardInput && (!Files.isReadable(file) || Files.isDirectory(file))) {
      throw new CrossfadeException(file + " is not a file that can be read");
    }
    try (InputStream in = standardInput ? System.in : Files.newInputStream(file)) {
      return PolicyText.read(in, runtimeNames);
    } catch (CrossfadeException e) {
      throw e.at(standardInput ? "standard input" : file.toString());
    }
  }

  public ApplicationLookup applications(Consumer<String> warnings) {
    return new ApplicationLookup(conf, state, warnings);
  }

  /** The caller closes it. */
  public NodePolicies nodes() {
    return new NodePolicies(conf);
  }

  /** This host must have the runtimes. */
  public Predictor predictor(Policy policy, Holds holds) {
    return new Predictor(new RuntimeSelector(runtimes()), policy, holds);
  }

  /** The runtimes with their versions, which only their homes can tell. */
  Runtimes runtimes() {
    try {
      return Runtimes.from(
          settings,
          confDir == null
              ? Collections.emptyMap()
              : Collections.singletonMap("HADOOP_CONF_DIR", confDir.toString()));
    } catch (CrossfadeException e) {
      throw e.at("run this on a host where the runtimes are installed");
    }
  }
}
