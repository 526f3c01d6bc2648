package dev.crossfade.it.engines;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/**
 * Usually two nodes, each with room for a master and one task. No task or master gets a second
 * attempt.
 */
public final class EngineCluster implements AutoCloseable {
  private static final List<String> TEXTS =
      List.of("to be or not\nthat is\n", "to be\n", "is that so\n", "or is it not\n");
  private static final String IN = "/in";

  private final Sandbox sandbox;
  private final Distribution older;
  private final Distribution newer;
  private Yarn yarn;
  private int runs;

  private EngineCluster(Path directory, Path javaHome, Distribution hadoop) throws IOException {
    sandbox = Sandbox.in(directory);
    older = OLD.withJavaHome(javaHome);
    newer = NEW.withJavaHome(javaHome);
    Distribution masters = hadoop.withJavaHome(javaHome);
    for (String task : List.of("map", "reduce")) {
      sandbox.set("mapreduce." + task + ".maxattempts", "1");
      sandbox.set("mapreduce.admin." + task + ".child.java.opts", "-verbose:class");
    }
    sandbox.set("yarn.app.mapreduce.am.admin-command-opts", "-verbose:class");
    sandbox.set("yarn.resourcemanager.am.max-attempts", "1");
    sandbox.addMasters(masters);
    sandbox.add(Role.HISTORY_SERVER, masters);
  }

  /** Hadoop 2.7.3, with nothing of Crossfade's. */
  public static EngineCluster plain(Path directory, Path javaHome) throws IOException {
    EngineCluster cluster = new EngineCluster(directory.resolve("plain"), javaHome, OLD);
    cluster.sandbox.add(Role.NODE_MANAGER, cluster.older);
    cluster.sandbox.add(Role.NODE_MANAGER, cluster.older);
    return cluster;
  }

  /** Halfway through the roll: the masters and one node are on 3.3.6. */
  public static EngineCluster mixed(Path directory, Path javaHome) throws IOException {
    EngineCluster cluster = new EngineCluster(directory.resolve("mixed"), javaHome, NEW);
    Hadoops.PLUGIN.installOn(cluster.sandbox.add(Role.NODE_MANAGER, cluster.older));
    Hadoops.PLUGIN.installOn(cluster.sandbox.add(Role.NODE_MANAGER, cluster.newer));
    return cluster.withAgents();
  }

  /** After the roll: all on 3.3.6, with one node that has room for many jobs at once. */
  public static EngineCluster upgraded(Path directory, Path javaHome) throws IOException {
    EngineCluster cluster = new EngineCluster(directory.resolve("upgraded"), javaHome, NEW);
    cluster.sandbox.set("yarn.nodemanager.resource.memory-mb", "32768");
    Hadoops.PLUGIN.installOn(cluster.sandbox.add(Role.NODE_MANAGER, cluster.newer));
    return cluster.withAgents();
  }

  private EngineCluster withAgents() {
    for (Role role : Role.values()) {
      sandbox.all(role).forEach(daemon -> daemon.javaOptions(AGENT));
    }
    return this;
  }

  public EngineCluster start() throws IOException {
    sandbox.start();
    yarn = new Yarn(sandbox);
    FileSystem hdfs = FileSystem.get(yarn.conf());
    for (int i = 0; i < TEXTS.size(); i++) {
      try (OutputStream out = hdfs.create(path(IN + "/" + i))) {
        out.write(TEXTS.get(i).getBytes(UTF_8));
      }
    }
    return this;
  }

  public Result run(Workload workload) throws Exception {
    return run(workload, false);
  }

  /**
   * When each node has finished a task and is running another, upgrades the old one and downgrades
   * the new one. The cluster is then mixed again.
   */
  public Result runWhileNodesSwap(Workload workload) throws Exception {
    return run(workload, true);
  }

  private Result run(Workload workload, boolean swap) throws Exception {
    String out = "/out-" + ++runs;
    Path gate = Hadoops.script("gate.sh", sandbox.directory().resolve("gate-" + runs));
    Path closed = gate.resolveSibling("closed");
    if (swap) {
      Files.createFile(closed);
    }
    List<ApplicationId> earlier = applications();
    JavaProcess client = workload.start(sandbox, IN, out, gate);
    try {
      if (swap) {
        await()
            .until(() -> !client.isAlive() || nodes().stream().allMatch(node -> waits(node, gate)));
        assertThat(client.isAlive()).as(client.output()).isTrue();
        swapNodes();
        Files.delete(closed);
      }
      client.succeed();
    } finally {
      Files.deleteIfExists(closed);
      for (ApplicationId application : applications()) {
        yarn.client().killApplication(application);
      }
    }
    return new Result(linesIn(sandbox, out), containersSince(earlier));
  }

  private static boolean waits(Daemon node, Path gate) {
    return Files.exists(gate.resolveSibling(node.nodeId().replace("localhost:", "waiting-")));
  }

  private void swapNodes() throws IOException {
    for (Daemon node : nodes()) {
      if (node.distribution() == older) {
        node.upgradeTo(newer);
      } else {
        node.downgradeTo(older);
      }
    }
  }

  /** The output of a job, sorted. */
  public static List<String> linesIn(Sandbox sandbox, String directory) throws IOException {
    FileSystem files = FileSystem.get(WordCountRun.confOf(sandbox));
    List<String> lines = new ArrayList<>();
    for (FileStatus part : files.globStatus(path(directory + "/part-*"))) {
      try (InputStream in = files.open(part.getPath())) {
        new String(in.readAllBytes(), UTF_8).lines().forEach(lines::add);
      }
    }
    return lines.stream().sorted().toList();
  }

  private List<Path> containersSince(List<ApplicationId> earlier) throws Exception {
    List<Path> containers = new ArrayList<>();
    for (Daemon node : nodes()) {
      int before = containers.size();
      for (ApplicationId application : applications()) {
        if (!earlier.contains(application)) {
          containers.addAll(node.containerLogs(application.toString()));
        }
      }
      assertThat(containers).as("containers on " + node).hasSizeGreaterThan(before);
    }
    return containers;
  }

  /** The log directories of the containers of all applications that have this tag. */
  public List<Path> containersTagged(String tag) throws Exception {
    List<Path> containers = new ArrayList<>();
    for (ApplicationReport application : yarn.client().getApplications()) {
      if (application.getApplicationTags().contains(tag)) {
        for (Daemon node : nodes()) {
          containers.addAll(node.containerLogs(application.getApplicationId().toString()));
        }
      }
    }
    return containers;
  }

  private List<ApplicationId> applications() throws Exception {
    return yarn.client().getApplications().stream()
        .map(ApplicationReport::getApplicationId)
        .toList();
  }

  /** Copies a file to HDFS, and returns its address. */
  public static String upload(Sandbox sandbox, Path file) throws IOException {
    FileSystem files = FileSystem.get(WordCountRun.confOf(sandbox));
    var copy = files.makeQualified(path("/apps/" + file.getFileName()));
    if (!files.exists(copy)) {
      files.copyFromLocalFile(path(file.toString()), copy);
    }
    return copy.toString();
  }

  /** The options by which a job brings a whole Hadoop in a tarball. */
  public static List<String> framework(Sandbox sandbox, Distribution hadoop) throws Exception {
    Path tarball = sandbox.directory().resolve("mapreduce-" + hadoop + ".tar");
    Cli.run(
            new ProcessBuilder(
                SubmittedJob.options("tar", "cf", tarball, "-C", hadoop.home(), "share")))
        .succeed();
    return List.of(
        "-Dmapreduce.application.framework.path=" + upload(sandbox, tarball) + "#framework",
        hadoop.classPath().stream()
            .map(entry -> entry.replace(hadoop.home().toString(), "$PWD/framework"))
            .collect(joining(",", "-Dmapreduce.application.classpath=", "")));
  }

  public List<Daemon> nodes() {
    return sandbox.all(Role.NODE_MANAGER);
  }

  public Sandbox sandbox() {
    return sandbox;
  }

  @Override
  public void close() {
    try (sandbox) {
      if (yarn != null) {
        yarn.close();
      }
    }
  }
}
