package engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.logging.impl.SimpleLog;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Syncable;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;
import org.apache.hadoop.hdfs.DFSInputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;
import org.apache.hadoop.service.LoggingStateChangeListener;
import org.apache.hadoop.tools.DistCp;
import org.apache.hadoop.tools.DistCpOptions;
import org.apache.hadoop.util.JvmPauseMonitor;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.apache.hadoop.yarn.api.ClientSCMProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.UseSharedCacheResourceResponse;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Token;
import org.apache.hadoop.yarn.client.RMProxy;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.SharedCacheClient;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.client.api.async.AMRMClientAsync;
import org.apache.hadoop.yarn.client.api.impl.SharedCacheClientImpl;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.AbstractLivelinessMonitor;
import org.apache.hadoop.yarn.util.Records;
import org.apache.hadoop.yarn.util.ResourceCalculatorPlugin;
import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;
import org.apache.hadoop.yarn.util.SystemClock;

/**
 * Built for Hadoop 2.7. Prints what each removed member does: in a local folder, or with no
 * argument those that need a cluster.
 */
public class OldCalls {
  static final Configuration CONF = new YarnConfiguration();
  static FileSystem files;
  static Path root;

  public static void main(String[] arguments) throws Exception {
    if (arguments.length == 0) {
      onCluster();
    } else {
      files = FileSystem.getLocal(CONF).getRaw();
      root = new Path(arguments[0]);
      ofFiles();
      ofJobs();
      ofYarn();
      ofDistCp();
    }
    System.exit(0);
  }

  static void ofFiles() throws IOException {
    for (String name : Arrays.asList("b", "a", "nested/c")) {
      try (OutputStream out = files.create(at("parts/" + name))) {
        out.write(name.getBytes(UTF_8));
      }
    }
    files.mkdirs(at("folder"));
    show("copyMerge", () -> merge("parts", "merged", false, "\u00e9") + read("merged").length());
    show("copyMerge over a file", () -> merge("parts", "merged", false, null));
    show("copyMerge of a file", () -> merge("parts/a", "none", true, null) + exists("none"));
    show("copyMerge of nothing", () -> merge("missing", "none", false, null));
    show(
        "copyMerge into a folder",
        () -> merge("parts", "folder", true, null) + read("folder/parts") + exists("parts"));
    show(
        "sync",
        () -> {
          Flushes wrapped = new Flushes();
          FSDataOutputStream out = new FSDataOutputStream(wrapped);
          out.write(1);
          out.sync();
          ((Syncable) out).sync();
          return wrapped.count + " at " + out.getPos();
        });
    show(
        "cleanup",
        () -> {
          List<String> closed = new ArrayList<>();
          IOUtils.cleanup(null, null, () -> { throw new IOException(); }, () -> closed.add("last"));
          return closed;
        });
    show("an override of isDir", () -> Class.forName("engines.OldCalls$Folder").newInstance());
    show("GlobPattern", () -> GlobPattern.compile("a{b,c}?[!x]*.txt").matcher("acdy1.txt").matches());
    show(
        "getTrashCanLocation",
        () -> {
          Configuration mounts = new Configuration();
          mounts.set("fs.viewfs.mounttable.default.link./a/b", "file://" + root);
          ViewFileSystem view = (ViewFileSystem) FileSystem.get(URI.create("viewfs:///"), mounts);
          return view.getTrashCanLocation(new Path("/a"))
              + " "
              + view.getTrashCanLocation(new Path("/a/b/c")).toString().replace(root + "", "");
        });
    show("LOG of FileSystem", () -> FileSystem.LOG.isErrorEnabled());
    show("LOG of an input format", () -> new TextInputFormat() {
      boolean logs() {
        return LOG.isErrorEnabled();
      }
    }.logs());
  }

  static void ofJobs() {
    show(
        "LoggingStateChangeListener",
        () -> {
          Lines log = new Lines();
          new LoggingStateChangeListener(log).stateChanged(new Expiry());
          return log.lines;
        });
    show(
        "Counters.log",
        () -> {
          Counters counters = new Counters();
          counters.incrCounter("group", "name", 3);
          Lines log = new Lines();
          counters.log(log);
          return log.lines;
        });
    show("getPartition", () -> partitionsBy(new TotalOrderPartitioner<>()));
    show("getPartition of a subclass", () -> partitionsBy(new TotalOrderPartitioner<Text, Text>() {
      @Override
      public int getPartition(Text key, Text value, int count) {
        return 1 - super.getPartition(key, value, count);
      }
    }));
    show(
        "JvmPauseMonitor",
        () -> {
          JvmPauseMonitor monitor = new JvmPauseMonitor(CONF);
          monitor.start();
          return monitor.isStarted();
        });
    show(
        "waitFor",
        () -> {
          AtomicInteger calls = new AtomicInteger();
          AMRMClient<?> client = AMRMClient.createAMRMClient();
          AMRMClientAsync<?> async = AMRMClientAsync.createAMRMClientAsync(1, null);
          client.waitFor(() -> calls.incrementAndGet() > 0);
          client.waitFor(() -> calls.incrementAndGet() > 3, 1);
          async.waitFor(() -> calls.incrementAndGet() > 6, 1, 5);
          return calls;
        });
    show("SharedCacheClient", () -> Arrays.asList(cached("hdfs://a:1/b c.jar"), cached(null)));
    show("liveliness", () -> new Expiry().expires());
    show(
        "process tree",
        () -> {
          String pid = Files.readSymbolicLink(Paths.get("/proc/self")).toString();
          ResourceCalculatorProcessTree tree =
              ResourceCalculatorProcessTree.getResourceCalculatorProcessTree(pid, null, CONF);
          tree.updateProcessTree();
          return Arrays.asList(
              tree.getCumulativeRssmem() == tree.getRssMemorySize(),
              tree.getCumulativeVmem() == tree.getVirtualMemorySize(),
              tree.getCumulativeRssmem(1),
              tree.getCumulativeVmem(1));
        });
    show(
        "getCpuUsage",
        () -> ResourceCalculatorPlugin.getResourceCalculatorPlugin(null, CONF).getCpuUsage());
  }

  static void ofYarn() {
    show("a subclass of SystemClock", () -> Class.forName("engines.OldCalls$Stopped").newInstance());
    show(
        "HADOOP_CLASSPATH",
        () -> {
          Environment name = Environment.HADOOP_CLASSPATH;
          return Arrays.asList(
              name.$(),
              Environment.valueOf(name.key()) == name,
              Environment.values()[name.ordinal()] == name,
              EnumSet.allOf(Environment.class).contains(name));
        });
    show(
        "AllocateRequest",
        () -> AllocateRequest.newInstance(3, 0.5f, null, null, null, new ArrayList<>()).getProgress());
    show(
        "AllocateResponse",
        () -> {
          AllocateResponse plain =
              AllocateResponse.newInstance(3, null, null, null, null, null, 4, null, null, null, null);
          Token token = Token.newInstance(new byte[0], "kind", new byte[0], "service");
          AllocateResponse renewing =
              AllocateResponse.newInstance(
                  5, null, null, null, null, null, 6, null, null, token, null, null);
          return Arrays.asList(
              plain.getResponseId(), plain.getNumClusterNodes(), plain.getIncreasedContainers(),
              plain.getDecreasedContainers(), renewing.getAMRMToken().getKind());
        });
    show(
        "createRMProxy",
        () -> {
          // A proxy connects only at its first call.
          InetSocketAddress unused = new InetSocketAddress("localhost", 0);
          Object proxy = RMProxy.createRMProxy(CONF, ApplicationClientProtocol.class, unused);
          return Proxy.getInvocationHandler(proxy).getClass().getSimpleName();
        });
  }

  static void ofDistCp() {
    show(
        "DistCpOptions",
        () -> {
          DistCpOptions options = new DistCpOptions(new Path("/listing"), new Path("/to"));
          options.setAtomicWorkPath(new Path("/work"));
          options.setAtomicCommit(true);
          options.setMaxMaps(0);
          options.setBlocking(false);
          options.preserve(DistCpOptions.FileAttribute.USER);
          DistCpOptions copy = new DistCpOptions(options);
          copy.setIgnoreFailures(true);
          return Arrays.asList(
              copy.getSourceFileListing(), copy.getAtomicWorkPath(), copy.shouldAtomicCommit(),
              copy.getMaxMaps(), copy.shouldBlock(), copy.shouldIgnoreFailures(),
              options.shouldIgnoreFailures(), copy.shouldPreserve(DistCpOptions.FileAttribute.USER));
        });
    show(
        "DistCpOptions for an update",
        () -> {
          DistCpOptions options = new DistCpOptions(new Path("/listing"), new Path("/to"));
          options.setSyncFolder(true);
          options.setAppend(true);
          options.setDeleteMissing(true);
          options.setLogPath(new Path("/log"));
          options.setCopyStrategy("dynamic");
          return Arrays.asList(
              options.shouldSyncFolder(), options.shouldAppend(), options.shouldDeleteMissing(),
              options.getLogPath(), options.getCopyStrategy());
        });
    show(
        "DistCpOptions that conflict",
        () -> {
          DistCpOptions options = new DistCpOptions(new Path("/listing"), new Path("/to"));
          options.setOverwrite(true);
          options.setSyncFolder(true);
          return "accepted";
        });
    show(
        "DistCp",
        () -> {
          DistCpOptions options =
              new DistCpOptions(Collections.singletonList(at("folder")), at("copy"));
          options.setSyncFolder(true);
          options.setSkipCRC(true);
          options.setMapBandwidth(5);
          Configuration local = new Configuration();
          local.set("hadoop.tmp.dir", at("tmp").toString());
          local.set("mapreduce.jobtracker.staging.root.dir", at("staging").toString());
          local.set("mapreduce.client.completion.pollinterval", "50");
          new DistCp(local, options).execute();
          return read("copy/parts");
        });
  }

  static void onCluster() throws IOException {
    DistributedFileSystem hdfs = (DistributedFileSystem) FileSystem.get(CONF);
    Path file = new Path("/old-calls");
    show(
        "sync",
        () -> {
          try (FSDataOutputStream out = hdfs.create(file)) {
            out.write(7);
            out.sync();
            return hdfs.open(file).read();
          }
        });
    show(
        "getLocations",
        () -> hdfs.getClient().getLocatedBlocks("/old-calls", 0).get(0).getLocations()[0].getHostName());
    show(
        "getReadStatistics",
        () -> {
          try (HdfsDataInputStream in = (HdfsDataInputStream) hdfs.open(file)) {
            DFSInputStream.ReadStatistics before = in.getReadStatistics();
            in.read();
            return before.getTotalBytesRead() + " " + in.getReadStatistics().getTotalLocalBytesRead();
          }
        });
    show("getRawCapacity", () -> hdfs.getRawCapacity() == hdfs.getStatus().getCapacity());
    show("getRawUsed", () -> hdfs.getRawUsed() > 0 && hdfs.getRawUsed() < hdfs.getRawCapacity());
    show("getUnderReplicatedBlocksCount", () -> hdfs.getUnderReplicatedBlocksCount() >= 0);
    show(
        "getClusterNodeLabels",
        () -> {
          YarnClient yarn = YarnClient.createYarnClient();
          yarn.init(CONF);
          yarn.start();
          return new TreeSet<>(yarn.getClusterNodeLabels());
        });
  }

  static void show(String name, Callable<Object> call) {
    Object result;
    try {
      result = call.call();
    } catch (IOException e) {
      result = "IOException";
    } catch (Exception | LinkageError e) {
      e.printStackTrace();
      result = e.getClass().getSimpleName();
    }
    System.out.println("call " + name + ": " + result);
  }

  static String merge(String from, String to, boolean delete, String after) throws IOException {
    return FileUtil.copyMerge(files, at(from), files, at(to), delete, CONF, after) + " ";
  }

  static List<Integer> partitionsBy(TotalOrderPartitioner<Text, Text> partitioner)
      throws IOException {
    Configuration conf = new Configuration();
    try (SequenceFile.Writer splits =
        SequenceFile.createWriter(files, conf, at("splits"), Text.class, NullWritable.class)) {
      splits.append(new Text("m"), NullWritable.get());
    }
    TotalOrderPartitioner.setPartitionFile(conf, at("splits"));
    conf.setInt("mapreduce.job.reduces", 2);
    conf.set("mapreduce.map.output.key.class", Text.class.getName());
    partitioner.setConf(conf);
    return Arrays.asList(
        partitioner.getPartition(new Text("a"), null, 2),
        partitioner.getPartition(new Text("z"), null, 2));
  }

  /** Asks a client whose cache manager answers with this path. */
  static Path cached(String path) throws Exception {
    UseSharedCacheResourceResponse answer = Records.newRecord(UseSharedCacheResourceResponse.class);
    answer.setPath(path);
    SharedCacheClient client = new SharedCacheClientImpl() {
      @Override
      protected ClientSCMProtocol createClientProxy() {
        Class<?>[] protocol = {ClientSCMProtocol.class};
        return (ClientSCMProtocol)
            Proxy.newProxyInstance(protocol[0].getClassLoader(), protocol, (p, m, a) -> answer);
      }
    };
    client.init(CONF);
    client.start();
    return client.use(ApplicationId.newInstance(1, 1), "key");
  }

  static Path at(String name) {
    return new Path(root, name);
  }

  static boolean exists(String name) throws IOException {
    return files.exists(at(name));
  }

  static String read(String name) throws IOException {
    return new String(Files.readAllBytes(Paths.get(at(name).toString())), UTF_8);
  }

  static class Folder extends FileStatus {
    @Override
    public boolean isDir() {
      return true;
    }

    @Override
    public String toString() {
      return "isDir " + ((FileStatus) this).isDir();
    }
  }

  static class Stopped extends SystemClock {
    @Override
    public long getTime() {
      return 7;
    }

    @Override
    public String toString() {
      return "at " + getTime();
    }
  }

  static class Lines extends SimpleLog {
    final List<Object> lines = new ArrayList<>();

    Lines() {
      super("test");
    }

    @Override
    protected void log(int level, Object message, Throwable cause) {
      lines.add(message);
    }
  }

  static class Flushes extends ByteArrayOutputStream implements Syncable {
    int count;

    public void sync() {
      hflush();
    }

    public void hflush() {
      count++;
    }

    public void hsync() {}
  }

  static class Expiry extends AbstractLivelinessMonitor<String> {
    final CountDownLatch expired = new CountDownLatch(1);

    Expiry() {
      super("expiry", new SystemClock());
    }

    boolean expires() throws InterruptedException {
      setExpireInterval(1);
      setMonitorInterval(1);
      init(CONF);
      start();
      register("one");
      return expired.await(1, TimeUnit.MINUTES);
    }

    @Override
    protected void expire(String name) {
      expired.countDown();
    }
  }
}
