package dev.crossfade.yarn.pin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.state.ClientTimeouts;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.ResourceManagerClient;
import dev.crossfade.selector.state.StateDirectory;
import dev.crossfade.yarn.node.NodeSettings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * This node's clients of the NameNode and the ResourceManager. Each is made on first use: Hadoop
 * 2.7 logs in only after its services are initialized, and a NodeManager must start without HDFS.
 */
public final class ClusterClients {
  public final Configuration conf;
  private final Set<String> runtimeNames;

  /** Tells this YARN cluster's pins from those of another that shares the state directory. */
  public final String cluster;

  private @Nullable StateDirectory stateDirectory;
  private @Nullable ResourceManagerClient resourceManager;

  public ClusterClients(Configuration conf, NodeSettings settings) {
    this.conf = ClientTimeouts.shorten(conf);
    this.runtimeNames = settings.runtimes.names();
    this.cluster = clusterOf(conf);
  }

  /** Installers give every cluster the same id, so the ResourceManagers' addresses count too. */
  private static String clusterOf(Configuration conf) {
    Set<String> identifiers = new TreeSet<>();
    identifiers.add(conf.getTrimmed(YarnConfiguration.RM_CLUSTER_ID, ""));
    Collection<String> ids = conf.getTrimmedStringCollection(YarnConfiguration.RM_HA_IDS);
    for (String id : ids) {
      String host = conf.getTrimmed(YarnConfiguration.RM_HOSTNAME + "." + id, "");
      identifiers.add(conf.getTrimmed(YarnConfiguration.RM_ADDRESS + "." + id, host));
    }
    if (ids.isEmpty()) {
      identifiers.add(conf.getTrimmed(YarnConfiguration.RM_ADDRESS, ""));
    }
    return UUID.nameUUIDFromBytes(identifiers.toString().getBytes(UTF_8))
        .toString()
        .substring(0, 8);
  }

  PolicyStore policies() throws IOException {
    return new PolicyStore(stateDirectory(), runtimeNames);
  }

  static String daemonName() throws IOException {
    return UserGroupInformation.getLoginUser().getShortUserName();
  }

  synchronized StateDirectory stateDirectory() throws IOException {
    UserGroupInformation user = daemonUser();
    if (stateDirectory == null) {
      stateDirectory = doAs(user, () -> new StateDirectory(conf));
    }
    return stateDirectory;
  }

  public synchronized ResourceManagerClient resourceManager() throws IOException {
    UserGroupInformation user = daemonUser();
    if (resourceManager == null) {
      resourceManager = doAs(user, () -> new ResourceManagerClient(conf));
    }
    return resourceManager;
  }

  private static UserGroupInformation daemonUser() throws IOException {
    UserGroupInformation user = UserGroupInformation.getLoginUser();
    user.checkTGTAndReloginFromKeytab();
    return user;
  }

  static <T> T doAs(UserGroupInformation user, PrivilegedExceptionAction<T> action)
      throws IOException {
    try {
      return user.doAs(action);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(e.toString());
    }
  }

  public synchronized void close() {
    if (resourceManager != null) {
      resourceManager.close();
    }
  }
}
