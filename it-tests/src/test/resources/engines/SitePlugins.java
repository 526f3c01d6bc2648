import java.net.InetAddress;
import java.util.Arrays;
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
import org.apache.hadoop.hdfs.security.token.delegation.DelegationTokenSecretManager;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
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
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.yarn.security.AccessType;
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
    @Override
    public V chooseVolume(List<V> volumes, long replicaSize) {
      say("volume for " + replicaSize);
      return volumes.get(0);
    }
  }

  public static class Authorizer extends YarnAuthorizationProvider {
    @Override
    public void init(Configuration conf) {}

    @Override
    public boolean checkPermission(AccessType access, PrivilegedEntity queue, UserGroupInformation user) {
      say("check " + access + " " + queue.getName());
      return true;
    }

    @Override
    public void setPermission(
        PrivilegedEntity queue, Map<AccessType, AccessControlList> acls, UserGroupInformation user) {
      say("permit " + queue.getName());
    }

    @Override
    public void setAdmins(AccessControlList acls, UserGroupInformation user) {}

    @Override
    public boolean isAdmin(UserGroupInformation user) {
      return true;
    }
  }
}
