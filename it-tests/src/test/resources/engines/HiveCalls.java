package engines;

import java.io.File;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.RolePrincipalGrant;
import org.apache.hadoop.hive.ql.exec.tez.DagUtils;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveRoleGrant;
import org.apache.hadoop.hive.serde2.avro.AvroObjectInspectorGenerator;
import org.apache.hadoop.hive.serde2.avro.TypeInfoToSchema;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.hive.shims.HadoopShims;
import org.apache.hadoop.hive.shims.ShimLoader;
import org.apache.hadoop.util.GenericOptionsParser;

/** Makes each call of Hive's that meets a change in Hadoop 3. The argument is an empty folder. */
public class HiveCalls {
  private static final String GROUPS = "ann=staff,ops;b.c=d.e,none,staff;x=staff;cy=leaf,ann";
  private static final String QUEUES =
      "<queue name='ann'/><pool name='staff'><queue name='x'/></pool>"
          + "<queue name='ops' type='parent'/><queue name='leaf'/>";

  private static final String[] RULES = {
    "<rule name='specified'/><rule name='user'/>",
    "<rule name='user' create='false'/><rule name='primaryGroup'/>",
    "<rule name='primaryGroup' create='false'/><rule name='reject'/>",
    "<rule name='secondaryGroupExistingQueue'/><rule name='default' queue='staff.x'/>",
    "<rule name='nestedUserQueue'><rule name='primaryGroup'/></rule><rule name='default'/>",
    "<rule name='nestedUserQueue'><rule name='secondaryGroupExistingQueue'/></rule>"
        + "<rule name='default' queue='root.leaf'/>",
    "<rule name='nestedUserQueue' create='false'><rule name='primaryGroup' create='false'/></rule>"
        + "<rule name='reject'/>"
  };

  private final HiveConf conf = new HiveConf(new HdfsConfiguration(), HiveCalls.class);
  private final HadoopShims shims = ShimLoader.getHadoopShims();
  private final File folder;

  private HiveCalls(File folder) {
    this.folder = folder;
    conf.set("hadoop.tmp.dir", folder + "/tmp");
    conf.set("mapreduce.jobtracker.staging.root.dir", folder + "/staging");
    conf.set("mapreduce.client.completion.pollinterval", "50");
    conf.set("mapreduce.client.progressmonitor.pollinterval", "50");
  }

  public static void main(String[] arguments) {
    HiveCalls hive = new HiveCalls(new File(arguments[0]));
    print("avro", HiveCalls::avro);
    print("distcp", hive::distCp);
    print("event-counter", () -> ShimLoader.getEventCounter() != null);
    print("inherited-mode", hive::inheritedMode);
    print("json", HiveCalls::json);
    print("pause-monitor", hive::pauseMonitor);
    print("queues", hive::queues);
    print("realm", () -> hive.shims.getKerberosNameShim("a/b@C").getDefaultRealm());
    print("role-order", () -> grant(false).compareTo(grant(true)));
    print("tez-memory", () -> DagUtils.getContainerResource(hive.conf).getMemory());
    print("tool-options", HiveCalls::toolOptions);
    System.exit(0);
  }

  private static void print(String name, Callable<Object> call) {
    try {
      System.out.println(name + ": " + call.call());
    } catch (Exception | LinkageError e) {
      System.out.println(name + ": fails with " + e);
    }
  }

  private static Object avro() throws Exception {
    Schema schema =
        new TypeInfoToSchema()
            .convert(
                Arrays.asList("a", "b", "c"),
                TypeInfoUtils.getTypeInfosFromTypeString("varchar(7),decimal(9,2),struct<d:int>"),
                Arrays.asList("", "", ""),
                "space",
                "name",
                "");
    // Avro 1.7.4 does not write an empty namespace.
    return new AvroObjectInspectorGenerator(schema).getColumnTypes()
        + schema.toString().replace("\"namespace\":\"\",", "");
  }

  private Object distCp() throws Exception {
    File source = new File(folder, "source");
    File copy = new File(folder, "copy");
    Files.write(source.toPath(), Arrays.asList("copied"));
    return shims.runDistCp(new Path(source.toURI()), new Path(copy.toURI()), conf)
        + " "
        + Files.readAllLines(copy.toPath());
  }

  private Object inheritedMode() throws Exception {
    FileSystem files = FileSystem.getLocal(conf);
    Path table = new Path(folder + "/warehouse/table");
    FileSystem.mkdirs(files, table.getParent(), new FsPermission((short) 0770));
    FileUtils.mkdir(files, table, true, conf);
    return files.getFileStatus(table).getPermission();
  }

  /** Hadoop 2.7 does without this class. */
  private static Object json() {
    try {
      return Class.forName("org.apache.hadoop.util.JsonSerialization") != null;
    } catch (ClassNotFoundException absent) {
      return true;
    }
  }

  /** Hive 2 has a monitor of its own. */
  private Object pauseMonitor() throws Exception {
    for (java.lang.reflect.Method method : HadoopShims.class.getMethods()) {
      if (method.getName().equals("startPauseMonitor")) {
        method.invoke(shims, conf);
      }
    }
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().contains("JvmPauseMonitor"));
  }

  private Object queues() throws Exception {
    List<String> queues = new ArrayList<>();
    Configuration site = new Configuration();
    place(site, queues);
    File file = new File(folder, "fair.xml");
    site.set("yarn.scheduler.fair.allocation.file", file.toString());
    for (String declared : Arrays.asList(QUEUES, "<queue name='root'>" + QUEUES + "</queue>")) {
      for (String rules : RULES) {
        write(file, declared + "<queuePlacementPolicy>" + rules + "</queuePlacementPolicy>");
        place(site, queues);
      }
    }
    write(file, QUEUES);
    for (String key : Arrays.asList("allow-undeclared-pools", "user-as-default-queue")) {
      site.setBoolean("yarn.scheduler.fair." + key, false);
      place(site, queues);
    }
    return queues;
  }

  private static void write(File file, String allocations) throws Exception {
    Files.write(file.toPath(), Arrays.asList("<allocations>" + allocations + "</allocations>"));
  }

  private static void place(Configuration site, List<String> queues) throws Exception {
    site.set("hadoop.user.group.static.mapping.overrides", GROUPS);
    for (String user : Arrays.asList("ann", "b.c", "x", "cy")) {
      site.set("mapreduce.job.queuename", "unchanged");
      ShimLoader.getSchedulerShims().refreshDefaultQueue(site, user);
      queues.add(site.get("mapreduce.job.queuename"));
    }
  }

  private static Object toolOptions() throws Exception {
    GenericOptionsParser parser = new GenericOptionsParser(new String[] {"-D", "a=b", "rest"});
    return parser.getConfiguration().get("a") + Arrays.toString(parser.getRemainingArgs());
  }

  private static HiveRoleGrant grant(boolean option) {
    return new HiveRoleGrant(
        new RolePrincipalGrant("r", "p", PrincipalType.USER, option, 1, "g", PrincipalType.USER));
  }
}
