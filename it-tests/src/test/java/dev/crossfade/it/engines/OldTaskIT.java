package dev.crossfade.it.engines;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.SideBySide;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A task of an old job on the new runtime, with no setting: the API, the shell, and HFTP. */
@Tag("extended")
class OldTaskIT {
  private Sandbox sandbox;
  private FileSystem hdfs;
  private Path program;

  @Test
  void itGetsWhatItsClientsReleaseWouldGive(@TempDir Path directory) throws Exception {
    program = Sources.jar("OldTask", Java.jarsOf(OLD.home()), directory);
    try (Sandbox cluster = Sandboxes.withQuickCloses(directory.resolve("cluster"))) {
      sandbox = cluster.set("mapreduce.map.maxattempts", "1");
      sandbox.set("yarn.nodemanager.resource.memory-mb", "3072");
      Sandboxes.stopNodeManagersQuickly(sandbox);
      for (Role role : List.of(Role.NAME_NODE, Role.DATA_NODE, Role.RESOURCE_MANAGER)) {
        sandbox.add(role, NEW).javaOptions(AGENT);
      }
      Hadoops.PLUGIN
          .installOn(sandbox.add(Role.NODE_MANAGER, NEW))
          .set("crossfade.default-runtime", "hadoop3");
      sandbox.start();
      try (Yarn yarn = new Yarn(sandbox)) {
        hdfs = FileSystem.get(yarn.conf());
        try (OutputStream out = hdfs.create(path("/in/a"))) {
          out.write("word\n".getBytes(UTF_8));
        }
        String overHftp = "hftp://" + yarn.conf().get("dfs.namenode.http-address") + "/in";
        SideBySide.run(
            () -> assertJob(OLD, overHftp, "5  /in/a"), () -> assertJob(NEW, "/in", "5  5  /in/a"));
      }
    }
  }

  private void assertJob(Distribution client, String input, String du) throws IOException {
    String out = "/out-" + client;
    sandbox.client(client).addJar(program).run("engines.OldTask", input, out).succeed();
    try (InputStream in = hdfs.open(path(out + "/part-m-00000"))) {
      assertThat(new String(in.readAllBytes(), UTF_8).lines())
          .containsExactly(
              "Hadoop\t" + NEW,
              "input\tword",
              "bytes read\t3",
              "du in the task\t" + du,
              "du in a child\t" + du);
    }
  }
}
