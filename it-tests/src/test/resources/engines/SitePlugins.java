import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.configuration.SubsetConfiguration;
import org.apache.commons.lang.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.fs.TrashPolicy;
import org.apache.hadoop.fs.TrashPolicyDefault;
import org.apache.hadoop.hdfs.security.token.delegation.DelegationTokenSecretManager;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.AvailableSpaceVolumeChoosingPolicy;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.RoundRobinVolumeChoosingPolicy;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.VolumeChoosingPolicy;
import org.apache.hadoop.hdfs.server.namenode.HdfsAuditLogger;
import org.apache.hadoop.metrics2.AbstractMetric;
import org.apache.hadoop.metrics2.MetricsFilter;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.MetricsSink;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.MetricsTag;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.sink.FileSink;
import org.apache.hadoop.security.CompositeGroupsMapping;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.ShellBasedUnixGroupsMapping;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.yarn.security.AccessType;
import org.apache.hadoop.yarn.security.ConfiguredYarnAuthorizer;
import org.apache.hadoop.yarn.security.PrivilegedEntity;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;

/** Plugins as a site built them for Hadoop 2.7. Each says once what it has been given. */
public class SitePlugins {
  private static final Set<String> SAID = ConcurrentHashMap.newKeySet();

  static void say(String line) {
    if (SAID.add(line)) {
      System.out.println("plugin: " + line);
    }
  }

  /** Publishes the metrics system's own metrics once. */
  public static void main(String[] arguments) {
    MetricsSystem system = DefaultMetricsSystem.initialize("Site");
    system.publishMetricsNow();
    system.shutdown();
  }

  public static class Sink implements MetricsSink {
    @Override
    public void init(SubsetConfiguration conf) {
      Set<Object> keys = new TreeSet<>();
      for (Iterator<?> all = conf.getKeys(); all.hasNext(); ) {
        keys.add(all.next());
      }
      say(conf.getPrefix() + " of " + ((SubsetConfiguration) conf.getParent()).getPrefix() + keys);
      say("servers " + StringUtils.join(conf.getList("servers"), " and "));
      say("port " + conf.getInt("port", 0) + ", period " + conf.getInt("period", 0));
      say("tags " + Arrays.asList(conf.subset("tags").getStringArray("jvm")));
      say("label " + conf.getString("label"));
    }

    @Override
    public void putMetrics(MetricsRecord record) {
      for (AbstractMetric metric : record.metrics()) {
        say(record.name() + "." + metric.name() + " " + metric.type());
      }
    }

    @Override
    public void flush() {}
  }

  public static class Filter extends MetricsFilter {
    private String prefix;

    @Override
    public void init(SubsetConfiguration conf) {
      prefix = conf.getString("prefix");
    }

    @Override
    public boolean accepts(String name) {
      return name.startsWith(prefix);
    }

    @Override
    public boolean accepts(MetricsTag tag) {
      return true;
    }

    @Override
    public boolean accepts(Iterable<MetricsTag> tags) {
      return true;
    }
  }

  public static class Extending extends FileSink {
    @Override
    public void init(SubsetConfiguration conf) {
      conf.setProperty("filename", conf.getString("directory") + "/extending");
      super.init(conf);
    }
  }

  public static class Wrapping implements MetricsSink {
    private final MetricsSink file = new FileSink();

    @Override
    public void init(SubsetConfiguration conf) {
      file.init((SubsetConfiguration) conf.subset("file"));
    }

    @Override
    public void putMetrics(MetricsRecord record) {
      file.putMetrics(record);
    }

    @Override
    public void flush() {
      file.flush();
    }
  }

  public static class Audit extends HdfsAuditLogger {
    @Override
    public void initialize(Configuration conf) {}

    @Override
    public void logAuditEvent(boolean succeeded, String userName, InetAddress address,
        String command, String source, String target, FileStatus status, UserGroupInformation user,
        DelegationTokenSecretManager tokens) {
      say("audit " + command + " " + source);
    }
  }

  public static class Volumes<V extends FsVolumeSpi> implements VolumeChoosingPolicy<V> {
    private final VolumeChoosingPolicy<V> wrapped = new AvailableSpaceVolumeChoosingPolicy<>();

    @Override
    public V chooseVolume(List<V> volumes, long replicaSize) throws IOException {
      return said(wrapped.chooseVolume(volumes, replicaSize), replicaSize);
    }
  }

  public static class ExtendedVolumes<V extends FsVolumeSpi> extends RoundRobinVolumeChoosingPolicy<V> {
    @Override
    public V chooseVolume(List<V> volumes, long replicaSize) throws IOException {
      return said(super.chooseVolume(volumes, replicaSize), replicaSize);
    }
  }

  static <V extends FsVolumeSpi> V said(V volume, long replicaSize) {
    say("volume for " + replicaSize + " has storage: " + new File(volume.getBasePath(), "current/VERSION").isFile());
    return volume;
  }

  /** Wraps another, as Ranger's does. */
  public static class Authorizer extends YarnAuthorizationProvider {
    private final YarnAuthorizationProvider wrapped = new ExtendedAuthorizer();

    @Override
    public void init(Configuration conf) {
      wrapped.init(conf);
    }

    @Override
    public boolean checkPermission(AccessType access, PrivilegedEntity queue, UserGroupInformation user) {
      say("check " + access + " " + queue.getName());
      return wrapped.checkPermission(access, queue, user);
    }

    @Override
    public void setPermission(
        PrivilegedEntity queue, Map<AccessType, AccessControlList> acls, UserGroupInformation user) {
      say("permit " + queue.getName());
      wrapped.setPermission(queue, acls, user);
    }

    @Override
    public void setAdmins(AccessControlList acls, UserGroupInformation user) {
      wrapped.setAdmins(acls, user);
    }

    @Override
    public boolean isAdmin(UserGroupInformation user) {
      return wrapped.isAdmin(user);
    }
  }

  /** Bars j.doe, lets bob use the root and so all below it, and adds carol to the queue etl. */
  public static class ExtendedAuthorizer extends ConfiguredYarnAuthorizer {
    @Override
    public boolean checkPermission(AccessType access, PrivilegedEntity queue, UserGroupInformation user) {
      String name = user.getShortUserName();
      return !name.equals("j.doe")
          && (name.equals("bob") && queue.getName().equals("root") || super.checkPermission(access, queue, user));
    }

    @Override
    public void setPermission(
        PrivilegedEntity queue, Map<AccessType, AccessControlList> acls, UserGroupInformation user) {
      Map<AccessType, AccessControlList> more = new HashMap<>(acls);
      if (queue.getName().equals("root.etl")) {
        more.put(AccessType.ADMINISTER_QUEUE, new AccessControlList("carol"));
      }
      super.setPermission(queue, more, user);
    }
  }

  public static class ExtendedGroups extends ShellBasedUnixGroupsMapping {
    @Override
    public List<String> getGroups(String user) throws IOException {
      List<String> groups = new ArrayList<>(super.getGroups(user));
      groups.add("staff");
      return groups;
    }
  }

  public static class ExtendedTrash extends TrashPolicyDefault {
    @Override
    public void initialize(Configuration conf, FileSystem files, Path home) {
      super.initialize(conf, files, home);
      say("trash " + trash.getName() + " is in the home: " + trash.getParent().equals(home));
    }
  }

  public static class NoTrash extends TrashPolicy {
    @Override
    public void initialize(Configuration conf, FileSystem files, Path home) {}

    @Override
    public boolean isEnabled() {
      say("no trash");
      return false;
    }

    @Override
    public boolean moveToTrash(Path path) {
      return false;
    }

    @Override
    public void createCheckpoint() {}

    @Override
    public void deleteCheckpoint() {}

    @Override
    public Path getCurrentTrashDir() {
      return null;
    }

    @Override
    public Runnable getEmptier() {
      return () -> {};
    }
  }

  /** Has Hadoop use the plugins that any JVM may have. */
  public static class UseCommon {
    public static void main(String[] arguments) throws IOException {
      Configuration conf = new Configuration();
      String mapping = "hadoop.security.group.mapping";
      conf.set(mapping, ExtendedGroups.class.getName());
      say("groups " + new Groups(conf).getGroups("root").contains("staff"));
      conf.set(mapping, CompositeGroupsMapping.class.getName());
      conf.set(mapping + ".providers", "own");
      conf.set(mapping + ".provider.own", ExtendedGroups.class.getName());
      say("composite groups " + new Groups(conf).getGroups("root").contains("staff"));
      for (Class<?> policy : Arrays.asList(ExtendedTrash.class, NoTrash.class)) {
        conf.set("fs.trash.classname", policy.getName());
        try {
          new Trash(conf).isEnabled();
        } catch (UnsupportedOperationException e) {
          say("trash fails");
        }
      }
    }
  }
}
