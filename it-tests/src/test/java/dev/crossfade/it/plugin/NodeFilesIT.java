package dev.crossfade.it.plugin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.MixedNodes;
import dev.crossfade.it.support.Probe;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.sandbox.Daemon;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nodes whose jars are replaced, whose own files are damaged, or whose disks take none. */
@Tag("extended")
class NodeFilesIT extends MixedNodes {
  private static final String CONFIGURATION = "org/apache/hadoop/conf/Configuration.class";

  /** How that class's {@code toString} begins. */
  private static final String STOCK_TEXT = "Configuration: ";

  private static final ContainerSpec WITH_AGENT =
      new ContainerSpec().env("CROSSFADE_PATCHES_OFF", "libjars");

  private Path common;
  private Path agent;

  @Override
  protected void configure() throws IOException {
    Path home = Hadoops.splitCopy(Hadoops.OLD, sandbox.directory().resolve("fixed"));
    common = home.resolve("hadoop-common-2.7.3.jar");
    Files.delete(common);
    Files.write(common, commonWith(STOCK_TEXT));
    // Jobs can read it, as they can an installation.
    Files.setPosixFilePermissions(
        sandbox.directory(), PosixFilePermissions.fromString("rwxr-xr-x"));
    agent = Files.copy(Hadoops.AGENT_JAR, sandbox.directory().resolve("crossfade-agent.jar"));
    for (Daemon node : List.of(oldNode, newNode)) {
      node.set("crossfade.runtimes", "hadoop2,hadoop3,fixed")
          .set("crossfade.runtime.fixed.home", home.toString())
          .set("crossfade.agent-jar", agent.toString());
    }
  }

  /** It is not compressed, so that every build has the same size. */
  private static byte[] commonWith(String text) throws IOException {
    ByteArrayOutputStream jar = new ByteArrayOutputStream();
    Path stock = Hadoops.OLD.home().resolve("share/hadoop/common/hadoop-common-2.7.3.jar");
    try (ZipFile in = new ZipFile(stock.toFile());
        ZipOutputStream out = new ZipOutputStream(jar)) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (ZipEntry entry : in.stream().toList()) {
        out.putNextEntry(new ZipEntry(entry.getName()));
        String content = read(in, entry.getName());
        boolean changed = entry.getName().equals(CONFIGURATION);
        out.write((changed ? content.replace(STOCK_TEXT, text) : content).getBytes(ISO_8859_1));
      }
    }
    return jar.toByteArray();
  }

  private static String read(ZipFile jar, String entry) throws IOException {
    return new String(jar.getInputStream(jar.getEntry(entry)).readAllBytes(), ISO_8859_1);
  }

  @Test
  void theNextContainerGetsClassesWovenFromAReplacedJar() throws Exception {
    ScriptedAppMaster application = yarn.submit(ContainerSpec.requesting("fixed"));
    assertWovenWith(STOCK_TEXT, application.master());

    for (Daemon node : List.of(oldNode, newNode)) {
      String text = "Fixed for " + node.distribution().version();
      byte[] fixed = commonWith(text);
      Container next = application.allocate(node.nodeId());
      FileTime time = Files.getLastModifiedTime(common);
      assertThat(common).hasSize(fixed.length);
      Files.setLastModifiedTime(Files.write(common, fixed), time);

      assertWovenWith(text, application.awaitRun(application.start(next, new ContainerSpec())));
    }

    Path renamed = Files.move(common, common.resolveSibling("hadoop-common-2.7.3-1.jar"));
    Files.write(renamed, commonWith("A renamed fix: "));
    for (Daemon node : List.of(oldNode, newNode)) {
      assertWovenWith("A renamed fix: ", application.worker(node.nodeId()));
    }

    Container next = application.allocate(oldNode.nodeId());
    Path other = Hadoops.NEW.home().resolve("share/hadoop/common/hadoop-common-3.3.6.jar");
    Files.write(renamed, Files.readAllBytes(other));
    try {
      assertThat(
              application
                  .awaitRefusal(application.start(next, new ContainerSpec()))
                  .getDiagnostics())
          .contains("held Hadoop 2.7.3 when the NodeManager started, and now holds 3.3.6");
    } finally {
      Files.write(Files.move(renamed, common), commonWith(STOCK_TEXT));
    }
    await().until(() -> yarn.nodes().size() == 2);
  }

  private static void assertWovenWith(String text, Probe container) throws IOException {
    assertThat(container.assertRanOn("fixed", Hadoops.OLD).logLine()).contains("patches applied");
    try (ZipFile woven = new ZipFile(container.wovenJar().toFile())) {
      assertThat(read(woven, CONFIGURATION).contains(text)).as(text).isTrue();
    }
  }

  @Test
  void filesThatWereDamagedWhileTheNodeWasDownAreMadeAgain() throws Exception {
    Path woven = patchesOf(oldNode).resolve("hadoop2.jar");
    Path untouched = patchesOf(oldNode).resolve("hadoop3.jar");
    FileTime made = Files.getLastModifiedTime(untouched);
    oldNode.stop();
    Files.write(patchesOf(oldNode).resolve("_agent.jar"), new byte[0]);
    byte[] damaged = Files.readAllBytes(woven);
    damaged[damaged.length / 2] ^= 1;
    Files.write(woven, damaged);

    oldNode.start();

    assertThat(patchesOf(oldNode).resolve("_agent.jar")).hasSameBinaryContentAs(agent);
    assertThat(Files.readAllBytes(woven)).isNotEqualTo(damaged);
    assertThat(Files.getLastModifiedTime(untouched)).isEqualTo(made);
    Probe worker =
        yarn.submit(new ContainerSpec().unmanaged()).worker(oldNode.nodeId(), WITH_AGENT);
    assertThat(worker.assertRanOn(Hadoops.OLD).logLine()).contains("by the agent");
  }

  @Test
  void aDamagedInstalledAgentHarmsNoRunningNodeAndStopsTheNextStart() throws Exception {
    byte[] whole = Files.readAllBytes(agent);
    byte[] damaged = whole.clone();
    damaged[damaged.length / 2] ^= 1;
    Files.write(agent, damaged);
    try {
      FileUtil.fullyDelete(patchesOf(newNode).toFile());
      ScriptedAppMaster application = yarn.submit(new ContainerSpec().unmanaged());
      application.worker(newNode.nodeId(), WITH_AGENT).assertRanOn(Hadoops.OLD);
      assertThat(patchesOf(newNode).resolve("_agent.jar")).hasBinaryContent(whole);

      assertThatThrownBy(newNode::restart).hasMessageContaining(agent + " is damaged");
    } finally {
      Files.write(agent, whole);
      newNode.restart();
    }
  }

  @Test
  void aNodeWhoseDisksTakeNoPatchesStartsAndGivesTheInstalledAgent() throws Exception {
    oldNode.stop();
    FileUtil.fullyDelete(patchesOf(oldNode).toFile());
    Files.createFile(patchesOf(oldNode));
    ScriptedAppMaster application = yarn.submit(new ContainerSpec().unmanaged());
    try {
      oldNode.start();

      Probe worker = application.worker(oldNode.nodeId()).assertRanOn(Hadoops.OLD);
      assertThat(worker.logLine()).contains("by the agent");
      assertThat(worker.environment().get("JAVA_TOOL_OPTIONS")).contains("-javaagent:" + agent);
      application.kill();

      Files.setPosixFilePermissions(agent, PosixFilePermissions.fromString("rw-------"));
      await().until(() -> yarn.nodes().size() == 1);
      assertThat(yarn.client().getNodeReports(NodeState.UNHEALTHY).get(0).getHealthReport())
          .contains("yarn.nodemanager.local-dirs can store the patches");
    } finally {
      Files.setPosixFilePermissions(agent, PosixFilePermissions.fromString("rw-r--r--"));
      Files.delete(patchesOf(oldNode));
    }
    await().until(() -> yarn.nodes().size() == 2);
    assertThat(yarn.submit(new ContainerSpec().unmanaged()).worker(oldNode.nodeId()).wovenJar())
        .isNotEmptyFile();
  }
}
