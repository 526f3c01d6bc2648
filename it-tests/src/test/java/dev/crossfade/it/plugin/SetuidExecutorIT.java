package dev.crossfade.it.plugin;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.HadoopChoice;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Kerberos;
import dev.crossfade.it.support.Machine;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.LibHadoop;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.jobs.PairedWordCount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * A NodeManager as a secured site runs it: from its home's own {@code bin/yarn}, with Hadoop 2's
 * stock {@code *-env.sh} files, and with the setuid {@code container-executor}.
 */
@Tag("extended")
@EnabledIfSystemProperty(named = "crossfade.test.old-home", matches = ".+")
@EnabledIfSystemProperty(named = "crossfade.test.new-home", matches = ".+")
class SetuidExecutorIT {
  private static final String USER = "nobody";
  private static final String JOBS = "/jobs";
  private static final Pattern APPLICATION = Pattern.compile("application_\\d+_\\d+");

  private Distribution older;
  private Distribution newer;
  private Sandbox sandbox;
  private Kerberos kerberos;
  private Daemon node;

  @BeforeEach
  void start(@TempDir Path directory) throws Exception {
    older = wholeHome("crossfade.test.old-home");
    newer = wholeHome("crossfade.test.new-home");
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
    sandbox = Sandbox.in(directory);
    kerberos = new Kerberos(sandbox);
    kerberos.separateRoles();
    String rules = "hadoop.security.auth_to_local";
    sandbox
        .set(
            rules,
            "RULE:[1:$1](%s)s/.*/%s/ %s"
                .formatted(Kerberos.LOCAL_USER, USER, sandbox.settings().get(rules)))
        .set("mapreduce.jobhistory.intermediate-done-dir", JOBS + "/history")
        .set("mapreduce.map.maxattempts", "1")
        .set("mapreduce.reduce.maxattempts", "1")
        .set("yarn.resourcemanager.am.max-attempts", "1");
    sandbox.addMasters(Hadoops.OLD);
    sandbox.start();
    kerberos.prepareForJobs(Hadoops.OLD, JOBS);
    node =
        new PluginInstaller(Hadoops.PLUGIN_JAR, older, newer)
            .installOn(sandbox.add(Role.NODE_MANAGER, older))
            .set(
                "yarn.nodemanager.container-executor.class",
                "dev.crossfade.yarn.LinuxRuntimeExecutor")
            .startWith("bin/yarn", "nodemanager");
    for (String script : List.of("hadoop-env.sh", "yarn-env.sh")) {
      Path copy = Files.createDirectories(node.confDirectory()).resolve(script);
      Files.copy(older.home().resolve("etc/hadoop").resolve(script), copy);
      Files.writeString(
          copy, "\n. " + Hadoops.DISTRIBUTION + "/libexec/crossfade-env.sh\n", APPEND);
    }
    sandbox.start();
  }

  private static Distribution wholeHome(String property) throws IOException {
    return LibHadoop.addTo(
        HadoopChoice.of(property, System.getProperty(property)).fetch(any -> {}));
  }

  @AfterEach
  void stop() throws Exception {
    sandbox.close();
    kerberos.close();
  }

  @Test
  void jobsRunAsTheirUserThroughAnUpgradeAndADowngrade() throws Exception {
    assertRunsThroughRestart(older, newer);
    assertRunsThroughRestart(newer, older);
  }

  /** The job has the node's first Hadoop, and its reduce is launched and served by the second. */
  private void assertRunsThroughRestart(Distribution first, Distribution second) throws Exception {
    String job = JOBS + "/" + first;
    Path words = Files.writeString(sandbox.directory().resolve("words"), "to be to");
    hdfs("-mkdir", "-p", job + "/input", job + "/hold");
    hdfs("-put", words.toString(), job + "/input");
    String submitted =
        sandbox
            .client(first)
            .addJar(OwnJars.jarOf(PairedWordCount.class))
            .run(PairedWordCount.class.getName(), "-D" + PairedWordCount.ORDINARY + "=true", job)
            .succeed();
    String application = APPLICATION.matcher(submitted).results().findFirst().get().group();
    await()
        .failFast(() -> assertThat(summaryOf(application)).isEmpty())
        .until(() -> nameNodeHasSeen("src=" + job + "/witnesses/map,"));
    assertThat(Machine.processesIn(sandbox.directory()))
        .filteredOn(process -> process.info().commandLine().orElse("").contains(application))
        .anyMatch(process -> process.info().user().orElse("").equals(USER));

    node.stop();
    node.switchTo(second).start();
    hdfs("-rmdir", job + "/hold");

    assertThat(await().until(() -> summaryOf(application), line -> !line.isEmpty()))
        .contains("finalStatus=SUCCEEDED");
    assertThat(node.log()).contains("Crossfade: patches applied: ", "Reacquiring");
    assertThat(hdfs("-cat", job + "/output/part-r-00000")).contains("be\t1\nto\t2\n");
    assertThat(hdfs("-ls", job + "/witnesses").lines())
        .filteredOn(line -> line.contains("/witnesses/"))
        .hasSize(3)
        .allMatch(line -> line.contains("," + first + ","));
    for (Path container : node.containerLogs(application)) {
      assertThat(Files.getOwner(container.resolve("crossfade.log")).getName()).isEqualTo(USER);
    }
  }

  private boolean nameNodeHasSeen(String auditText) throws IOException {
    return sandbox.first(Role.NAME_NODE).log().contains(auditText);
  }

  /** Empty until the application has ended. */
  private String summaryOf(String application) throws IOException {
    return sandbox
        .first(Role.RESOURCE_MANAGER)
        .log()
        .lines()
        .filter(line -> line.contains("appId=" + application) && line.contains("finalStatus="))
        .findFirst()
        .orElse("");
  }

  private String hdfs(String... arguments) throws IOException {
    return sandbox.client(Hadoops.OLD).run("org.apache.hadoop.fs.FsShell", arguments).succeed();
  }
}
