package dev.crossfade.it.monitoring;

import static dev.crossfade.it.support.Hadoops.path;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Resource;

/** Starts one release's daemons, gives them something to report, and reads their replies. */
final class WatchedDaemons {
  private static final String CLUSTER = "/ws/v1/cluster/";
  private static final String NODE = "/ws/v1/node/";
  private static final String HISTORY = "/ws/v1/history/";

  private WatchedDaemons() {}

  /** Hadoop 2 is stock, and Hadoop 3 has the agent. */
  static Daemon add(Sandbox sandbox, Role role, String version) throws IOException {
    Daemon daemon = sandbox.add(role, Hadoops.release(version));
    return version.startsWith("2.") ? daemon : daemon.javaOptions(Hadoops.AGENT);
  }

  /** HDFS with a journal and a snapshot, and YARN with one running and one waiting application. */
  static Replies ofCluster(Path directory, String version, Path plugins) throws Exception {
    try (Sandbox sandbox = Sandboxes.withQuickCloses(directory)) {
      Daemon journal = add(sandbox, Role.JOURNAL_NODE, version);
      Daemon nameNode = add(sandbox, Role.NAME_NODE, version);
      Daemon dataNode = add(sandbox, Role.DATA_NODE, version);
      Daemon manager = add(sandbox, Role.RESOURCE_MANAGER, version);
      Daemon node = add(sandbox, Role.NODE_MANAGER, version);
      String edits = "qjournal://" + journal.setting("dfs.journalnode.rpc-address") + "/main";
      int port = URI.create(nameNode.setting("fs.defaultFS")).getPort();
      nameNode
          .set("dfs.namenode.edits.dir", edits)
          .set("ipc." + port + ".callqueue.impl", "org.apache.hadoop.ipc.FairCallQueue");
      // 2.10 has already changed the authorizer's methods.
      if (!version.startsWith("2.10")) {
        addPlugins(plugins, nameNode, dataNode, manager);
        // A DataNode has one policy, so the releases share the two kinds between them.
        dataNode.set(
            "dfs.datanode.fsdataset.volume.choosing.policy",
            version.startsWith("3.4") ? "SitePlugins$Volumes" : "SitePlugins$ExtendedVolumes");
      }
      sandbox
          .set("dfs.metrics.percentiles.intervals", "60")
          .set("rpc.metrics.quantile.enable", "true")
          .set("rpc.metrics.percentiles.intervals", "60")
          .set("yarn.nodemanager.resource.memory-mb", "2048")
          .set("yarn.scheduler.maximum-allocation-mb", "2048")
          .start();
      sandbox.awaitWritable();
      Replies replies = new Replies();
      try (Yarn yarn = new Yarn(sandbox)) {
        submit(yarn, 1024);
        writeSnapshot(yarn.conf());
        await().until(() -> node.get(NODE + "containers").contains("RUNNING"));
        String app = CLUSTER + "apps/" + submit(yarn, 2048);
        await().until(() -> manager.get(app).contains("relaxLocality"));
        replies.read(
            manager,
            CLUSTER + "info",
            CLUSTER + "metrics",
            CLUSTER + "scheduler",
            CLUSTER + "nodes",
            CLUSTER + "appstatistics?states=accepted",
            CLUSTER + "apps",
            app,
            app + "/appattempts",
            app + "/state",
            app + "/queue");
      }
      replies.read(node, NODE + "info", NODE + "apps", NODE + "containers");
      replies.read(
          nameNode,
          "/webhdfs/v1/data?op=LISTSTATUS",
          "/webhdfs/v1/data?op=GETFILESTATUS",
          "/webhdfs/v1/data?op=GETCONTENTSUMMARY");
      replies.read(dataNode);
      replies.read(journal);
      return replies.savedIn(directory);
    }
  }

  private static void addPlugins(Path jar, Daemon nameNode, Daemon dataNode, Daemon manager) {
    nameNode.addJar(jar).set("dfs.namenode.audit.loggers", "SitePlugins$Audit");
    dataNode.addJar(jar);
    manager
        .addJar(jar)
        .set("yarn.acl.enable", "true")
        .set("yarn.authorization-provider", "SitePlugins$Authorizer");
  }

  private static ApplicationId submit(Yarn yarn, int megabytes) throws Exception {
    ApplicationSubmissionContext application =
        yarn.client().createApplication().getApplicationSubmissionContext();
    application.setResource(Resource.newInstance(megabytes, 1));
    application.setAMContainerSpec(
        ContainerLaunchContext.newInstance(
            Map.of(), Map.of(), List.of("sleep 600"), Map.of(), null, Map.of()));
    return yarn.client().submitApplication(application);
  }

  private static void writeSnapshot(Configuration conf) throws IOException {
    try (var hdfs = (DistributedFileSystem) FileSystem.newInstance(conf)) {
      try (OutputStream out = hdfs.create(path("/data/file"))) {
        out.write(1);
      }
      hdfs.allowSnapshot(path("/data"));
      hdfs.createSnapshot(path("/data"), "first");
    }
  }

  /** A ResourceManager with the Fair Scheduler, and then a history server. */
  static Replies ofLoneDaemons(Path directory, String version) throws IOException {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      Replies replies = new Replies();
      Daemon manager = addFairScheduler(sandbox, version);
      manager.start();
      replies.readAs("Fair Scheduler", manager, CLUSTER + "scheduler");
      manager.kill();

      Path finished = directory.resolve("finished");
      FinishedJob.writeTo(finished);
      Daemon history =
          add(sandbox, Role.HISTORY_SERVER, version)
              .set("fs.defaultFS", "file:///")
              .set("mapreduce.jobhistory.intermediate-done-dir", finished.toString())
              .set("mapreduce.jobhistory.done-dir", directory.resolve("done").toString());
      history.start();
      String job = HISTORY + "mapreduce/jobs/" + FinishedJob.ID;
      String task = job + "/tasks/" + FinishedJob.REDUCE.getTaskID();
      replies.read(
          history,
          HISTORY + "info",
          HISTORY + "mapreduce/jobs",
          job,
          job + "/jobattempts",
          job + "/counters",
          job + "/conf",
          job + "/tasks",
          task,
          task + "/counters",
          task + "/attempts",
          task + "/attempts/" + FinishedJob.REDUCE,
          task + "/attempts/" + FinishedJob.REDUCE + "/counters");
      return replies.savedIn(directory);
    }
  }

  private static Daemon addFairScheduler(Sandbox sandbox, String version) throws IOException {
    Path queues =
        Files.writeString(
            sandbox.directory().resolve("fair-scheduler.xml"),
            "<allocations><queue name='teams'><queue name='etl'/></queue></allocations>");
    return add(sandbox, Role.RESOURCE_MANAGER, version)
        .set(
            "yarn.resourcemanager.scheduler.class",
            "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler")
        .set("yarn.scheduler.fair.allocation.file", queues.toString());
  }
}
