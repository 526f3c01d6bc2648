package dev.crossfade.jobs.policy;

import dev.crossfade.cluster.conf.ClusterOptions;
import dev.crossfade.cluster.conf.Login;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** A cluster's settings and state folder, as the user who runs the command sees them. */
final class Cluster {
  final Configuration conf;
  final Settings settings;
  final Set<String> runtimeNames;
  final StateDirectory state;
  private final PolicyStore policies;
  private final @Nullable Path confDir;

  private Cluster(Configuration conf, @Nullable Path confDir) {
    this.conf = conf;
    this.confDir = confDir;
    this.settings = new Settings(conf);
    this.runtimeNames = Runtimes.namesIn(settings);
    this.state = new StateDirectory(conf);
    this.policies = new PolicyStore(state, runtimeNames);
  }

  static Cluster of(ClusterOptions options) throws IOException {
    Configuration conf = options.connect();
    try {
      return new Cluster(conf, options.folder().orElse(null));
    } catch (CrossfadeException e) {
      throw e;
    } catch (RuntimeException e) {
      // Hadoop's clients throw these for unknown hosts.
      throw options.unusable(e);
    }
  }

  /** Reads the published policy, and warns of each revision that nodes refuse. */
  PublishedPolicy published(PrintWriter warnings) throws IOException {
    Login.require();
    PublishedPolicy published = policies.refresh(PublishedPolicy.NONE);
    published.refusals().forEach(refusal -> warnings.println("crossfade: refused " + refusal));
    return published;
  }

  Policy inForce(PublishedPolicy published) {
    return published.policy().orElseGet(() -> Policy.local(settings));
  }

  /** Publishes a policy, or withdraws the one in force. Returns the new revision. */
  long publish(Optional<Policy> policy, PublishedPolicy base) throws IOException {
    try {
      return policy.isPresent() ? policies.publish(policy.get(), base) : policies.withdraw(base);
    } catch (AccessControlException e) {
      throw new CrossfadeException(
          String.format(
              "user %s may not write to %s. Run this as the NodeManagers' user or the HDFS"
                  + " superuser",
              UserGroupInformation.getCurrentUser().getShortUserName(), state.root()),
          e);
    }
  }

  /** Reads a user's policy file, or standard input for {@code -}. */
  Policy read(Path file) throws IOException {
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

  /** The runtimes with their versions, which only their homes can tell. */
  Runtimes runtimes() {
    try {
      return Runtimes.from(
          settings,
          confDir == null
              ? Collections.emptyMap()
              : Collections.singletonMap("HADOOP_CONF_DIR", confDir.toString()));
    } catch (CrossfadeException e) {
      throw e.at("this needs a host that has the runtimes");
    }
  }
}
