package dev.crossfade.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** The launcher's contract, in a NodeManager that is a process of its own. */
public abstract class NodeProcessContract extends LauncherContract {
  protected Daemon nodeManager;

  @Override
  protected Configuration startCluster(Map<String, String> settings) throws Exception {
    Distribution hadoop = Hadoops.release(nodeVersion());
    sandbox.set("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "100");
    sandbox.addMasters(hadoop);
    nodeManager = sandbox.add(Role.NODE_MANAGER, hadoop).addJar(Hadoops.PLUGIN_JAR);
    settings.forEach(nodeManager::set);
    prepare(nodeManager);
    sandbox.start();
    return WordCountRun.confOf(sandbox);
  }

  /** Changes the NodeManager before it starts. */
  protected void prepare(Daemon daemon) throws IOException {}

  @Override
  protected long metric(String source, String name) throws IOException {
    String beans = nodeManager.jmx("Hadoop:service=NodeManager,name=" + source);
    Matcher value = Pattern.compile("\"" + name + "\" : (\\d+)").matcher(beans);
    assertThat(value.find()).as(beans).isTrue();
    return Long.parseLong(value.group(1));
  }
}
