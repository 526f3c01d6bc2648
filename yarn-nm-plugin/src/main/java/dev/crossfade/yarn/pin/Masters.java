package dev.crossfade.yarn.pin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.state.ClientTimeouts;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.ResourceManagerClient;
import dev.crossfade.selector.state.StateFolder;
import dev.crossfade.yarn.node.NodeSettings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's clients of the NameNode and the ResourceManager. Each is made on first use: Hadoop
 * 2.7 logs in only after its services are initialized, and a NodeManager must start without HDFS.
 */
public final class Masters {
  private static final Logger LOG = LoggerFactory.getLogger(Masters.class);

  private final Configuration conf;
  private final Set<String> runtimeNames;
  private final String cluster;
  private @Nullable StateFolder stateFolder;
  private @Nullable ResourceManagerClient resourceManager;
  private volatile boolean prepared;

  public Masters(Configuration conf, NodeSettings settings) {
    this.conf = ClientTimeouts.shorten(conf);
    this.runtimeNames = settings.runtimes().names();
    this.cluster = clusterOf(conf);
  }

  /** Installers give every cluster the same id, so the ResourceManagers' addresses count too. */
  private static String clusterOf(Configuration conf) {
    Set<String> marks = new TreeSet<>();
    marks.add(conf.getTrimmed(YarnConfiguration.RM_CLUSTER_ID, ""));
    Collection<String> ids = conf.getTrimmedStringCollection(YarnConfiguration.RM_HA_IDS);
    for (String id : ids) {
      String host = conf.getTrimmed(YarnConfiguration.RM_HOSTNAME + "." + id, "");
      marks.add(conf.getTrimmed(YarnConfiguration.RM_ADDRESS + "." + id, host));
    }
    if (ids.isEmpty()) {
      marks.add(conf.getTrimmed(YarnConfiguration.RM_ADDRESS, ""));
    }
    return UUID.nameUUIDFromBytes(marks.toString().getBytes(UTF_8)).toString().substring(0, 8);
  }

  /** Tells this YARN cluster's pins from those of another that shares the state folder. */
  String cluster() {
    return cluster;
  }

  Configuration conf() {
    return conf;
  }

  /** The pins, once the state folder exists and is known to be out of the reach of jobs. */
  public PinStore pins() throws IOException {
    StateFolder folder = stateFolder();
    if (!prepared) {
      folder.prepare(daemonUser().getShortUserName());
      prepared = true;
      LOG.info("The state folder {} is ready", folder.root());
    }
    return new PinStore(folder);
  }

  PolicyStore policies() throws IOException {
    return new PolicyStore(stateFolder(), runtimeNames);
  }

  CrossfadeException notWritable(AccessControlException cause) throws IOException {
    return stateFolder().notWritable(daemonUser().getShortUserName(), cause);
  }

  private synchronized StateFolder stateFolder() throws IOException {
    UserGroupInformation user = daemonUser();
    if (stateFolder == null) {
      stateFolder = as(user, () -> new StateFolder(conf));
    }
    return stateFolder;
  }

  synchronized ResourceManagerClient resourceManager() throws IOException {
    UserGroupInformation user = daemonUser();
    if (resourceManager == null) {
      resourceManager = as(user, () -> new ResourceManagerClient(conf));
    }
    return resourceManager;
  }

  private static UserGroupInformation daemonUser() throws IOException {
    UserGroupInformation user = UserGroupInformation.getLoginUser();
    user.checkTGTAndReloginFromKeytab();
    return user;
  }

  static <T> T as(UserGroupInformation user, PrivilegedExceptionAction<T> action)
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
