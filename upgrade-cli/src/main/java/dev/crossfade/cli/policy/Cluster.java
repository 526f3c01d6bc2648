package dev.crossfade.cli.policy;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.StateFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** A cluster's settings and state folder, as the user who runs the command sees them. */
final class Cluster {
  final Configuration conf;
  final Settings settings;
  final Set<String> runtimeNames;
  final StateFolder state;
  final PolicyStore policies;
  private final @Nullable Path confDir;

  Cluster(Configuration conf, @Nullable Path confDir) {
    this.conf = conf;
    this.confDir = confDir;
    this.settings = new Settings(conf);
    this.runtimeNames = Runtimes.namesIn(settings);
    this.state = new StateFolder(conf);
    this.policies = new PolicyStore(state, runtimeNames);
  }

  /** Reads the published policy, and warns of each revision that nodes refuse. */
  PublishedPolicy published(PrintWriter warnings) throws IOException {
    requireCredentials();
    PublishedPolicy published = policies.refresh(PublishedPolicy.NONE);
    published.refusals().forEach(refusal -> warnings.println("crossfade: refused " + refusal));
    return published;
  }

  /** Hadoop would only say that the client "cannot authenticate via:[TOKEN, KERBEROS]". */
  static void requireCredentials() throws IOException {
    UserGroupInformation user = UserGroupInformation.getLoginUser();
    UserGroupInformation real = user.getRealUser() == null ? user : user.getRealUser();
    if (UserGroupInformation.isSecurityEnabled()
        && !real.hasKerberosCredentials()
        && user.getTokens().isEmpty()) {
      throw new CrossfadeException(
          "the cluster uses Kerberos, and there is no valid ticket in a file cache. Run kinit");
    }
  }

  Policy inForce(PublishedPolicy published) {
    return published.policy().orElseGet(() -> Policy.local(settings));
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
