package dev.crossfade.jobs.status;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.crossfade.cluster.RecordedCluster;
import dev.crossfade.jobs.history.SampleRecords;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.policy.Hold;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.state.HoldStore;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.local.LocalFs;

/** A cluster's recorded replies, with a state directory on this host. Its first node records. */
public final class SampleCluster implements Closeable {
  public static final String NODE = "nodemanager-1";

  private static final Set<String> RUNTIMES = Set.of("hadoop2", "hadoop3");

  public final RecordedCluster replies;
  public final SampleRecords records;
  private final List<String> nodes = new ArrayList<>(List.of(NODE));

  public SampleCluster(String version, Path stateDirectory) throws IOException {
    replies = new RecordedCluster(version);
    records = new SampleRecords(stateDirectory);
    plugin(NODE).put("Recording", 1).put("tag.CrossfadeVersion", "1.0.0");
    applications().putNull("apps");
  }

  public Configuration conf() {
    Configuration conf = replies.conf();
    conf.set("fs.AbstractFileSystem.file.impl", LocalFs.class.getName());
    conf.set(Names.STATE_DIR, records.state.root().toString());
    return conf;
  }

  /** The options of a command for this cluster. */
  public List<String> options(Path confDir) throws IOException {
    return List.of(
        "--conf=" + replies.writeSiteFiles(confDir),
        "-D" + Names.STATE_DIR + "=" + records.state.root());
  }

  /** A node's bean {@code Crossfade}. */
  public ObjectNode plugin(String node) {
    return replies.bean(node, "Crossfade");
  }

  /** The ResourceManager's answer when it is asked for finished applications. */
  public ObjectNode applications() {
    return replies.page("resourcemanager-1", "/ws/v1/cluster/apps");
  }

  /** Adds a node like the first, but for its being no recorder, and returns its name. */
  public String addNode() throws IOException {
    String node = "nodemanager-" + (nodes.size() + 1);
    replies.addNodeManager(node);
    plugin(node).put("Recording", 0);
    nodes.add(node);
    return node;
  }

  /** All nodes that have the plugin follow it at once. */
  public void publish(String policy) throws IOException {
    PolicyStore store = new PolicyStore(records.state, RUNTIMES);
    byte[] text = policy.getBytes(StandardCharsets.UTF_8);
    long revision =
        store.publish(
            PolicyText.read(new ByteArrayInputStream(text), RUNTIMES),
            store.refresh(PublishedPolicy.NONE));
    nodes.stream()
        .filter(node -> !replies.beans(node).isEmpty())
        .forEach(node -> plugin(node).put("PolicyRevision", revision));
  }

  public void hold(String user, String name) throws IOException {
    long job = RecurringJob.keyOf(user, name);
    Hold hold =
        new Hold(job, job, user, name, "hadoop2", Hold.Cause.LINKAGE, "application_1_0001", 1, "");
    new HoldStore(records.state).update(HoldStore.Reading.NONE, holds -> holds.with(hold));
  }

  @Override
  public void close() throws IOException {
    replies.close();
  }
}
