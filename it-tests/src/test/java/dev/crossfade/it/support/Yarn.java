package dev.crossfade.it.support;

import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.util.ConverterUtils;

/** A running YARN cluster, mini or of processes, as a client sees it. */
public final class Yarn implements AutoCloseable {
  final Configuration conf;
  final Path reports;
  final Path probe;
  private final YarnClient client;
  private final List<ScriptedAppMaster> submitted = new ArrayList<>();

  public Yarn(Configuration conf, Path directory) throws IOException {
    this.conf = conf;
    this.reports = Files.createDirectories(directory.resolve("reports"));
    this.probe = Hadoops.script("probe.sh", directory);
    this.client = connect();
  }

  public Yarn(Sandbox sandbox) throws IOException {
    this(WordCountRun.confOf(sandbox), sandbox.directory());
  }

  YarnClient connect() {
    YarnClient connected = YarnClient.createYarnClient();
    connected.init(conf);
    connected.start();
    return connected;
  }

  public Configuration conf() {
    return conf;
  }

  public YarnClient client() {
    return client;
  }

  public ScriptedAppMaster submit(ContainerSpec spec) throws Exception {
    ScriptedAppMaster application = new ScriptedAppMaster(this, spec);
    submitted.add(application);
    return application;
  }

  public List<String> nodes() throws Exception {
    return client.getNodeReports(NodeState.RUNNING).stream()
        .map(node -> node.getNodeId().toString())
        .sorted()
        .toList();
  }

  /** Puts bytes on HDFS for alice alone, as a resource of an application. */
  public LocalResource upload(String name, byte[] content, LocalResourceType type)
      throws IOException {
    FileSystem files = FileSystem.get(conf);
    var path = files.makeQualified(Hadoops.path("/uploads/" + UUID.randomUUID() + "/" + name));
    try (OutputStream out = files.create(path)) {
      out.write(content);
    }
    files.setOwner(path, "alice", null);
    files.setPermission(path, new FsPermission((short) 0600));
    return resourceAt(path.toUri(), type);
  }

  @SuppressWarnings("deprecation") // The replacement is not in Hadoop 2.7.
  public LocalResource resourceAt(URI uri, LocalResourceType type) throws IOException {
    FileStatus file = FileSystem.get(uri, conf).getFileStatus(Hadoops.path(uri.toString()));
    return LocalResource.newInstance(
        ConverterUtils.getYarnUrlFromPath(file.getPath()),
        type,
        LocalResourceVisibility.APPLICATION,
        file.getLen(),
        file.getModificationTime());
  }

  /** Ends what a test has left running, so that the next has the whole cluster. */
  public void killAll() throws Exception {
    for (ScriptedAppMaster application : submitted) {
      application.kill();
    }
    submitted.clear();
  }

  @Override
  public void close() {
    client.stop();
  }
}
