package dev.crossfade.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.topology.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.junit.jupiter.api.Test;

/**
 * The launcher's contract under Hadoop's real Linux executor, with a script for its setuid binary.
 */
public abstract class LinuxExecutorContract extends NodeProcessContract {
  /** What puts a NodeManager under the Linux executor, whose script goes into the directory. */
  public static Map<String, String> settingsIn(Path directory) throws IOException {
    return Map.of(
        "yarn.nodemanager.container-executor.class", "dev.crossfade.yarn.LinuxRuntimeExecutor",
        "yarn.nodemanager.linux-container-executor.path",
            Hadoops.script("container-executor", directory).toString(),
        "yarn.nodemanager.linux-container-executor.nonsecure-mode.local-user", "nobody");
  }

  @Override
  protected Configuration startCluster(Map<String, String> settings) throws Exception {
    settings.putAll(settingsIn(directory));
    settings.put("yarn.nodemanager.runtime.linux.allowed-runtimes", "default,docker");
    settings.put("yarn.nodemanager.runtime.linux.docker.enable-userremapping.allowed", "false");
    return super.startCluster(settings);
  }

  @Test
  void jobXmlIsReadAtItsSourceAsTheJobsUser() throws Exception {
    ContainerSpec spec = mapReduce(jobXml("hadoop3"));

    yarn.submit(spec).master().assertRanOn(Hadoops.NEW);

    String source = spec.resources.get("job.xml").getResource().getFile();
    List<String> opens =
        sandbox
            .first(Role.NAME_NODE)
            .log()
            .lines()
            .filter(line -> line.contains("cmd=open\tsrc=" + source))
            .toList();
    assertThat(opens)
        .as("the localizer's and the plugin's")
        .hasSize(2)
        .allMatch(line -> line.contains("ugi=alice "));
  }

  @Test
  void aJobXmlOnTheNodesOwnDiskIsNotRead() throws Exception {
    Path file = Files.writeString(directory.resolve("job.xml"), jobXml("hadoop3"));
    ContainerSpec spec =
        mapReduce("").resource("job.xml", yarn.resourceAt(file.toUri(), LocalResourceType.FILE));

    assertThat(yarn.submit(spec).refusal()).contains("only from a cluster file system");
  }

  @Test
  void aDockerContainerKeepsItsImagesHadoop() throws Exception {
    ContainerSpec spec =
        ContainerSpec.requesting("tuned")
            .env("YARN_CONTAINER_RUNTIME_TYPE", "docker")
            .env("YARN_CONTAINER_RUNTIME_DOCKER_IMAGE", "local/image")
            .env("HADOOP_HOME", "/in/the/image");

    Probe master = yarn.submit(spec).master();

    assertThat(master.environment()).containsEntry("CROSSFADE_RUNTIME", "tuned");
    if (nodeVersion().startsWith("2.7")) {
      // It has no Docker support, and runs the container on the node.
      master.assertRanOn("tuned", Hadoops.NEW);
    } else {
      assertThat(master.logLine()).contains("self-contained: its image");
      assertThat(master.environment()).containsEntry("HADOOP_HOME", "/in/the/image");
      assertThat(master.java()).doesNotContain("jdk = second");
    }
  }
}
