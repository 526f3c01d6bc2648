package dev.crossfade.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.DistributionCache;
import dev.crossfade.it.support.Java;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the engine makes of real Hadoop jars from which something is missing, or differs. */
class PatchFitTest {
  private static final String NAME_NODE = "org/apache/hadoop/hdfs/server/namenode/";

  /** Each needs only those before it, so a client may have any number of them. */
  private static final List<String> MODULES =
      List.of(
          "hadoop-common",
          "hadoop-hdfs-client",
          "hadoop-yarn-(api|common|client)",
          "hadoop-mapreduce-client-core",
          "hadoop-mapreduce-client-(common|jobclient)",
          "hadoop-yarn-server-(common|web-proxy)",
          "hadoop-mapreduce-client-app",
          "hadoop-hdfs",
          "hadoop-yarn-server-nodemanager",
          "hadoop-yarn-server-resourcemanager");

  private static URLClassLoader hadoop3;

  @BeforeAll
  static void open() throws IOException {
    hadoop3 = PatchPlan.loaderOf(jarsOf("3.3.6"));
  }

  @AfterAll
  static void close() throws IOException {
    hadoop3.close();
  }

  private static List<Path> jarsOf(String version) throws IOException {
    return Java.jarsOf(DistributionCache.ofUser().get(version).home());
  }

  @ParameterizedTest
  @ValueSource(strings = {"NAME_NODE", "DATA_NODE", "RESOURCE_MANAGER", "NODE_MANAGER"})
  void noPatchOfADaemonAppliesWithoutOneOfItsClasses(ProcessType process) {
    PatchPlan whole = plan(hadoop3, process, "");
    SoftAssertions softly = new SoftAssertions();
    // Without its main class there is no daemon.
    for (String type : whole.types()) {
      ClassLoader partial = replacing(type + ".class", bytes -> null);
      if (process.isInstalledIn(new ClassFiles(partial))) {
        Map<String, Outcome> outcomes = plan(partial, process, "").results().outcomes();
        for (String id : whole.patchesOf(type)) {
          softly
              .assertThat(outcomes.get(id))
              .as("%s without %s", id, type)
              .isIn(
                  Patches.withId(id).group() == PatchGroup.FORMATS
                      ? Set.of(Outcome.FAILED)
                      : Set.of(Outcome.FAILED, Outcome.NOT_NEEDED));
        }
      }
    }
    assertThat(whole.types()).isNotEmpty();
    softly.assertAll();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "3.3.6"})
  void aJarThatAJvmDoesWithoutFailsNoPatch(String version) throws IOException {
    List<Path> all = jarsOf(version);
    List<Path> jars = new ArrayList<>(matching(all, "(?!hadoop-(common|hdfs|yarn|mapreduce)).*"));
    for (String module : MODULES) {
      jars.addAll(matching(all, module + "-[\\d.]+jar"));
      try (URLClassLoader loader = PatchPlan.loaderOf(jars)) {
        for (ProcessType process : List.of(ProcessType.CLIENT, ProcessType.CONTAINER)) {
          assertThat(plan(loader, process, "").toString())
              .as("in %s with the jars up to %s", process, module)
              .contains("applied: ")
              .doesNotContain("failed: ");
        }
      }
    }
  }

  private static List<Path> matching(List<Path> jars, String names) {
    return jars.stream().filter(jar -> jar.getFileName().toString().matches(names)).toList();
  }

  @Test
  void aClassThatLoadsFirstGetsNoPartOfAPatchThatFailsInAnother() {
    ClassLoader vendor = renaming(NAME_NODE + "FSImageFormatPBINode$Saver", "buildXAttrs");
    PatchPlan plan = plan(vendor, ProcessType.CLIENT, "");
    ClassFiles files = new ClassFiles(vendor);

    // The first is changed by a patch that depends on fsimage, the second by fsimage itself.
    for (String type : List.of("NNStorage", "FSImageFormatProtobuf$Saver")) {
      byte[] original = files.read(NAME_NODE + type);
      assertThat(plan.changes(NAME_NODE + type)).isTrue();
      assertThat(plan.weave(NAME_NODE + type, original)).as(type).isEqualTo(original);
    }
    assertThat(plan.failures().get("fsimage")).contains("has no method buildXAttrs");
    assertThat(plan.failures()).containsEntry("namenode-layout", "it depends on fsimage");
  }

  @Test
  void theOtherPatchesOfThatClassStillApplyAndAnExtraOnlyWarns() {
    String type = "org/apache/hadoop/conf/Configuration";
    ClassLoader vendor = renaming(type, "writeXml");
    byte[] original = new ClassFiles(vendor).read(type);
    PatchPlan plan = plan(vendor, ProcessType.CONTAINER, "");

    assertThat(plan.weave(type, original))
        .isNotEqualTo(original)
        .isEqualTo(plan(vendor, ProcessType.CONTAINER, "off=job-xml").weave(type, original));
    assertThat(plan.results().warnings()).containsOnlyKeys("job-xml");
    assertThat(plan.failures()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"3.6.0, 3.6", "3.1.1.7.1.9.0-387, 3.1", "4.0.0, 4.0", "trunk, unknown"})
  void formatsRefuseAnUntestedLineUntilItIsAccepted(String version, String line) {
    ClassLoader other = claimingToBe(version, hadoop3);

    for (String argument : List.of("", "accept=3.3", "accept=3.7")) {
      PatchPlan refused = plan(other, ProcessType.NODE_MANAGER, argument);
      assertThat(refused.failures().get("nm-state")).endsWith("accept=" + line);
      assertThat(refused.results().outcomes()).containsEntry("log-layout", Outcome.APPLIED);
    }
    assertThat(plan(other, ProcessType.NODE_MANAGER, "accept=" + line).results().outcomes())
        .containsEntry("nm-state", Outcome.APPLIED)
        .doesNotContainValue(Outcome.FAILED);
  }

  @Test
  void aLaterLineThatLacksAPatchsLandmarkIsRefusedToo() {
    String landmark = "org/apache/hadoop/hdfs/server/datanode/erasurecode/ErasureCodingWorker";
    ClassLoader later = claimingToBe("4.0.0", replacing(landmark + ".class", bytes -> null));

    assertThat(plan(later, ProcessType.DATA_NODE, "").failures().get("replica-cache"))
        .endsWith("accept=4.0");
  }

  /** A NodeManager weaves its own jars while other threads read the defaults from them. */
  @Test
  void closingALoaderLeavesAJarOpenForItsOtherReaders() throws IOException {
    List<Path> common = matching(jarsOf("2.7.3"), "hadoop-common-2.7.3.jar").subList(0, 1);
    URL defaults = new URL("jar:" + common.get(0).toUri().toURL() + "!/core-default.xml");
    try (InputStream other = defaults.openStream()) {
      try (URLClassLoader loader = PatchPlan.loaderOf(common)) {
        new ClassFiles(loader).read("org/apache/hadoop/io/Writable");
      }
      assertThat(new String(other.readAllBytes(), UTF_8)).contains("</configuration>");
    }
  }

  private static PatchPlan plan(ClassLoader loader, ProcessType process, String argument) {
    return new PatchPlan(loader, process, AgentOptions.parse(argument), Patches.ALL);
  }

  private static ClassLoader claimingToBe(String version, ClassLoader hadoop) {
    return new Altered(
        hadoop, "common-version-info.properties", bytes -> ("version=" + version).getBytes(UTF_8));
  }

  private static ClassLoader renaming(String type, String method) {
    String other = "X" + method.substring(1);
    return replacing(
        type + ".class",
        bytes -> new String(bytes, ISO_8859_1).replace(method, other).getBytes(ISO_8859_1));
  }

  private static ClassLoader replacing(String file, UnaryOperator<byte[]> change) {
    return new Altered(hadoop3, file, change);
  }

  /** A Hadoop in which one file has other bytes, or is missing if those are null. */
  private static final class Altered extends ClassLoader {
    /** The engine holds its loader weakly. */
    private static final List<ClassLoader> ALIVE = new ArrayList<>();

    private final String file;
    private final byte[] content;

    Altered(ClassLoader hadoop, String file, UnaryOperator<byte[]> change) {
      super(hadoop);
      this.file = file;
      this.content = change.apply(read(hadoop, file));
      ALIVE.add(this);
    }

    private static byte[] read(ClassLoader hadoop, String file) {
      try (InputStream in = hadoop.getResourceAsStream(file)) {
        return in.readAllBytes();
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }

    @Override
    public URL getResource(String name) {
      return name.equals(file) && content == null ? null : super.getResource(name);
    }

    @Override
    public InputStream getResourceAsStream(String name) {
      if (!name.equals(file)) {
        return getParent().getResourceAsStream(name);
      }
      return content == null ? null : new ByteArrayInputStream(content);
    }
  }
}
