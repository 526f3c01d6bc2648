package dev.crossfade.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.record.FailureCause;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the plugin must do in a NodeManager of any version, under either executor. Each test asks
 * for the runtime of the other Hadoop line than the NodeManager's own, which is also the default.
 */
@TestInstance(Lifecycle.PER_CLASS)
public abstract class LauncherContract {
  private static final String HOSTILE_NAME = "it's \"$(touch PWNED)\" `touch PWNED` *";

  protected Path directory;
  protected Sandbox sandbox;
  protected Yarn yarn;
  protected String node;
  private Distribution own;
  private Distribution other;

  /** The version of the NodeManager under test. */
  protected abstract String nodeVersion();

  /**
   * Starts YARN with one NodeManager, and HDFS in the sandbox. Returns a client's configuration.
   */
  protected abstract Configuration startCluster(Map<String, String> settings) throws Exception;

  /** The value of one of the plugin's counters. */
  protected abstract long metric(String source, String name) throws Exception;

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    directory = temporary;
    own = nodeVersion().startsWith("2") ? Hadoops.OLD : Hadoops.NEW;
    other = own == Hadoops.OLD ? Hadoops.NEW : Hadoops.OLD;
    sandbox = Sandboxes.withQuickCloses(directory);
    String away = Probe.runtimeOf(other);
    Map<String, String> settings = new HashMap<>(Hadoops.PLUGIN.settings());
    // As people type them.
    settings.put("crossfade.runtimes", "\n  hadoop2 ,\n  hadoop3, tuned, counted,\n");
    // For one test alone, since JMX serves counters up to 10 s late.
    settings.put("crossfade.runtime.counted.home", other.home().toString());
    settings.put("crossfade.default-runtime", " " + Probe.runtimeOf(own) + "\n");
    settings.put("crossfade.runtime.tuned.home", "\n  " + other.home() + "/ \n");
    settings.put("crossfade.runtime.tuned.java-home", secondJdk().toString());
    settings.put("crossfade.runtime.tuned.java-opts", "-Dprice=$5\n  -Dcolour=blue");
    settings.put(
        "crossfade.runtime.tuned.conf-dir",
        Files.createDirectory(directory.resolve("tuned-conf")).toString());
    settings.put(
        "crossfade.runtime.tuned.native-dir",
        Files.createDirectory(directory.resolve("tuned native")).toString());
    settings.put(
        "crossfade.rules",
        """
        force AWAY when user=forced
        use AWAY when queue=root.default tag=Canary type=spark
        use AWAY when name="HOSTILE"
        """
            .replace("AWAY", away)
            .replace("HOSTILE", HOSTILE_NAME.replace("\"", "\\\"")));
    yarn = new Yarn(startCluster(settings), directory);
    node = await().until(yarn::nodes, nodes -> !nodes.isEmpty()).get(0);
  }

  /** A Java home of its own, whose launcher leaves a mark. */
  private Path secondJdk() throws IOException {
    Path java = Files.createDirectories(directory.resolve("second-jdk/bin")).resolve("java");
    Files.writeString(
        java,
        "#!/bin/sh\nexec " + System.getProperty("java.home") + "/bin/java -Djdk=second \"$@\"\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    return directory.resolve("second-jdk");
  }

  @AfterEach
  void killApplications() throws Exception {
    yarn.killAll();
  }

  @AfterAll
  protected void stop() throws Exception {
    sandbox.close();
  }

  @Test
  void anApplicationThatAsksForNothingGetsTheDefault() throws Exception {
    assertThat(yarn.submit(new ContainerSpec()).master().assertRanOn(own).logLine())
        .contains("because it is the default; patches applied: ");
  }

  @Test
  void jobsCanOnlyReadTheirPatchesAndAnEmptiedFileIsMadeAgain() throws Exception {
    ScriptedAppMaster application = yarn.submit(new ContainerSpec());
    Path woven = application.master().wovenJar();
    assertThat(woven).hasFileName(Probe.runtimeOf(own) + ".jar");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(woven)))
        .isEqualTo("rw-r--r--");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(woven.getParent())))
        .isEqualTo("rwxr-xr-x");

    byte[] whole = Files.readAllBytes(woven);
    Path agent = woven.resolveSibling("_agent.jar");
    Container next = application.allocate(node);
    Files.write(woven, new byte[0]);
    Files.write(agent, new byte[0]);

    application.awaitRun(application.start(next, new ContainerSpec())).assertRanOn(own);

    assertThat(woven).hasBinaryContent(whole);
    assertThat(agent).hasSameBinaryContentAs(Hadoops.AGENT_JAR);
  }

  @Test
  void aContainerEndsWithItsApplication() throws Exception {
    ScriptedAppMaster application = yarn.submit(new ContainerSpec());
    Probe master = application.master();
    assertThat(master.isAlive()).isTrue();

    application.kill();

    await().until(() -> !master.isAlive());
  }

  @Test
  void everyContainerGetsTheRuntimeThatTheMasterAskedFor() throws Exception {
    ScriptedAppMaster application = yarn.submit(ContainerSpec.requesting("counted"));

    assertThat(application.master().assertRanOn("counted", other).logLine())
        .contains("the job asked for it");
    application.worker(node).assertRanOn("counted", other);
    application
        .worker(node, ContainerSpec.requesting(Probe.runtimeOf(own)))
        .assertRanOn("counted", other);
    await().until(() -> metric("Crossfade,runtime=counted", "ContainersLaunched") == 3);
    assertThat(metric("Crossfade,runtime=counted", "ApplicationsDecided")).isOne();
    await().until(() -> metric("Crossfade", "PinLookups") > 0);
  }

  @Test
  void rulesSeeTheResourceManagersReport() throws Exception {
    ContainerSpec tagged =
        new ContainerSpec().with(app -> app.setApplicationTags(Set.of("canary")));
    yarn.submit(tagged).master().assertRanOn(own);
    tagged.with(app -> app.setApplicationType("SPARK"));
    assertThat(yarn.submit(tagged).master().assertRanOn(other).logLine()).contains("tag=Canary");
  }

  @Test
  void aForceRuleBeatsTheRequest() throws Exception {
    yarn.submit(ContainerSpec.requesting(Probe.runtimeOf(own)).user("forced"))
        .master()
        .assertRanOn(other);
  }

  @Test
  void theWholeRuntimeSwitches() throws Exception {
    Probe master =
        yarn.submit(
                ContainerSpec.requesting("tuned")
                    .env(
                        "CLASSPATH",
                        "$CLASSPATH:$PWD:" + String.join(":", own.classPath()) + ":job.jar")
                    .env("HADOOP_MAPRED_HOME", "/on/the/client")
                    .env("LD_LIBRARY_PATH", "$PWD:$HADOOP_COMMON_HOME/lib/native")
                    .env("TOOLS", "$HADOOP_HOME/share/hadoop/tools")
                    .argument(
                        "--jar="
                            + own.home()
                            + "/share/hadoop/tools/lib/hadoop-distcp-"
                            + own
                            + ".jar")
                    .argument(own.home() + "/lib/native")
                    .argument("<ADD_OPENS>"))
            .master()
            .assertRanOn("tuned", other);

    assertThat(master.environment())
        .containsEntry("JAVA_HOME", directory.resolve("second-jdk").toString())
        .containsEntry("HADOOP_CONF_DIR", directory.resolve("tuned-conf").toString())
        .containsEntry("HADOOP_MAPRED_HOME", other.home().toString())
        .containsEntry("TOOLS", other.home() + "/share/hadoop/tools");
    assertThat(master.environment().get("LD_LIBRARY_PATH"))
        .endsWith(master.container() + ":" + directory.resolve("tuned native"));
    assertThat(master.java()).contains("jdk = second", "price = $5", "colour = blue");
    // The second JDK has no release file, so it counts as Java 8 and needs no opening.
    assertThat(master.arguments())
        .containsExactly(
            "--jar=" + other.home() + "/share/hadoop/tools/lib/hadoop-distcp-" + other + ".jar",
            directory.resolve("tuned native").toString());
  }

  @Test
  void anUnknownRuntimeFailsEveryAttemptAndListsTheValidOnes() throws Exception {
    assertThat(yarn.submit(ContainerSpec.requesting("hadoop4\n$(id)")).refusal())
        .contains("failed 2 times", "unknown runtime 'hadoop4\\n$(id)'", "hadoop2, hadoop3, tuned");
  }

  @Test
  void namesStayText() throws Exception {
    String name = HOSTILE_NAME + "\ntouch PWNED\n";
    Probe master =
        yarn.submit(new ContainerSpec().with(app -> app.setApplicationName(name))).master();

    assertThat(master.assertRanOn(other).logLine()).contains("$(touch PWNED)", "`touch PWNED`");
    assertThat(Path.of(master.environment().get("PWD"), "PWNED")).doesNotExist();
  }

  @Test
  void aMasterThatDiesLeavesItsCauseAndItsRuntimeInTheDiagnostics() throws Exception {
    // More than a NodeManager quotes, before and after the error.
    String warnings =
        "yes 'WARN java.lang.ClassNotFoundException: Optional' | head -200 >><LOG_DIR>/stderr";
    ContainerSpec dying =
        new ContainerSpec()
            .command(warnings + "; java Gone 2>><LOG_DIR>/stderr; " + warnings + "; exit 1")
            .with(application -> application.setApplicationName(HOSTILE_NAME))
            .with(application -> application.setMaxAppAttempts(1));

    ScriptedAppMaster application = yarn.submit(dying);
    String diagnostics = application.refusal();

    assertThat(FailureCause.in(diagnostics).orElseThrow())
        .as(diagnostics)
        .hasToString("java.lang.ClassNotFoundException: Gone");
    assertThat(diagnostics)
        .containsOnlyOnce(application.id() + " ran on the runtime " + Probe.runtimeOf(other))
        .contains("$(touch PWNED)", "set CROSSFADE_RUNTIME=" + Probe.runtimeOf(own));
  }

  @Test
  void aForgedContainerIdTouchesNoOtherApplication() throws Exception {
    ScriptedAppMaster victim = yarn.submit(new ContainerSpec().unmanaged());
    var victimsContainer = victim.allocate(node);
    // The second variable makes a Hadoop 3 NodeManager keep the first.
    ContainerSpec forged =
        ContainerSpec.requesting("hadoop3")
            .env("CONTAINER_ID", victimsContainer.getId().toString())
            .env("USER", "forced")
            .env("YARN_CONTAINER_RUNTIME_DOCKER_RUN_OVERRIDE_DISABLE", "true");

    Probe forger = yarn.submit(forged).master().assertRanOn(Hadoops.NEW);

    if (own == Hadoops.NEW) {
      assertThat(forger.environment())
          .containsEntry("CONTAINER_ID", victimsContainer.getId().toString());
    }
    victim.awaitRun(victim.start(victimsContainer, new ContainerSpec())).assertRanOn(Hadoops.OLD);
  }

  @Test
  void anUnmanagedMastersFirstContainerPinsItsOwnRequest() throws Exception {
    ScriptedAppMaster application = yarn.submit(new ContainerSpec().unmanaged());

    assertThat(
            application
                .worker(node, ContainerSpec.requesting("hadoop3"))
                .assertRanOn(Hadoops.NEW)
                .logLine())
        .contains("began with no pin");
    application.worker(node).assertRanOn(Hadoops.NEW);
  }

  @Test
  void aWorkerWithTheMastersTokenIsNoMaster() throws Exception {
    ScriptedAppMaster application = yarn.submit(new ContainerSpec().user("forced").unmanaged());

    Probe worker =
        application.awaitRun(application.startWithMasterToken(application.allocate(node)));

    assertThat(worker.assertRanOn(Hadoops.OLD).logLine()).contains("already running");
  }

  @Test
  void aMapReduceJobAsksThroughItsJobXml() throws Exception {
    yarn.submit(mapReduce(jobXml(Probe.runtimeOf(other)))).master().assertRanOn(other);
  }

  @Test
  void aJobXmlWithEntitiesIsRefused() throws Exception {
    Path secret = Files.writeString(directory.resolve("secret"), "the NodeManager's secret");
    String xml = "<!DOCTYPE c [<!ENTITY x SYSTEM '" + secret.toUri() + "'>]>" + jobXml("&x;");

    assertThat(yarn.submit(mapReduce(xml)).refusal())
        .contains("job.xml has a DOCTYPE")
        .doesNotContain("NodeManager's secret");
  }

  protected static String jobXml(String runtime) {
    return "<configuration><property><name>crossfade.job.runtime</name><value>"
        + runtime
        + "</value></property></configuration>";
  }

  protected ContainerSpec mapReduce(String jobXml) throws IOException {
    return new ContainerSpec()
        .resource("job.xml", yarn.upload("job.xml", jobXml.getBytes(UTF_8), LocalResourceType.FILE))
        .with(app -> app.setApplicationType("MAPREDUCE"));
  }

  @Test
  void aJobThatBringsItsHadoopKeepsItAndGetsTheMatchingRuntime() throws Exception {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive);
        Stream<Path> jars = Files.walk(other.home().resolve("share/hadoop/common"))) {
      for (Path jar :
          jars.filter(
                  file ->
                      file.toString().matches(".*/(hadoop-common|slf4j-api|commons-logging)-[^/]*"))
              .toList()) {
        zip.putNextEntry(new ZipEntry("lib/" + jar.getFileName()));
        Files.copy(jar, zip);
      }
    }
    ContainerSpec spec =
        new ContainerSpec()
            .resource(
                "framework",
                yarn.upload("framework.zip", archive.toByteArray(), LocalResourceType.ARCHIVE))
            .env("CLASSPATH", "$PWD/framework/lib/*");

    Probe master = yarn.submit(spec).master().assertRanOn(other);

    assertThat(master.logLine()).contains("self-contained: its own Hadoop " + other);
    assertThat(master.environment().get("CLASSPATH"))
        .isEqualTo(master.environment().get("PWD") + "/framework/lib/*");
  }

  @Test
  void aShippedHadoopJarCountsOnlyAheadOfTheNodes() throws Exception {
    Path jar = other.home().resolve("share/hadoop/common/hadoop-common-" + other + ".jar");
    LocalResource shipped =
        yarn.upload(jar.getFileName().toString(), Files.readAllBytes(jar), LocalResourceType.FILE);
    ContainerSpec behind = new ContainerSpec().resource("renamed.jar", shipped);
    behind.env("CLASSPATH", behind.environment.get("CLASSPATH") + ":$PWD/*");

    assertThat(yarn.submit(behind).master().assertRanOn(own).logLine())
        .doesNotContain("self-contained");
    ContainerSpec ahead =
        new ContainerSpec().resource("renamed.jar", shipped).classPathFirst("$PWD/*");
    assertThat(yarn.submit(ahead).master().assertRanOn(other).logLine()).contains("self-contained");
  }
}
