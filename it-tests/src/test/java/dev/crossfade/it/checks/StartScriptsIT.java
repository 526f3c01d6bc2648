package dev.crossfade.it.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.checks.doctor.Doctor;
import dev.crossfade.checks.doctor.Finding;
import dev.crossfade.checks.doctor.trial.DaemonCommand;
import dev.crossfade.checks.doctor.trial.StartScripts;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Doctor, {@code crossfade-env.sh} and the example's {@code daemon.sh} on Hadoop's real scripts.
 * The site's {@code *-env.sh} are the stock ones of the old home.
 */
@Tag("extended")
@NoCluster
@EnabledIfSystemProperty(named = "crossfade.test.old-home", matches = ".+")
@EnabledIfSystemProperty(named = "crossfade.test.new-home", matches = ".+")
class StartScriptsIT extends StartableSite {
  private static final String FIRST_RELEASES_SNIPPET =
      """
      for name in HADOOP_{NAMENODE,SECONDARYNAMENODE,DATANODE,JOURNALNODE,JOB_HISTORYSERVER}_OPTS \\
          YARN_{RESOURCEMANAGER,NODEMANAGER}_OPTS; do export "$name=$agent ${!name}"; done
      for name in HDFS_{NAMENODE,SECONDARYNAMENODE,DATANODE,JOURNALNODE}_OPTS MAPRED_HISTORYSERVER_OPTS \\
          YARN_{RESOURCEMANAGER,NODEMANAGER}_OPTS; do export "$name=$agent ${!name}"; done
      """;

  private final Path oldHome = Path.of(System.getProperty("crossfade.test.old-home"));
  private final Path newHome = Path.of(System.getProperty("crossfade.test.new-home"));

  @BeforeEach
  void useHadoop2sFiles() throws IOException {
    for (String file :
        List.of("hadoop-env.sh", "yarn-env.sh", "mapred-env.sh", "log4j.properties")) {
      Files.copy(
          oldHome.resolve("etc/hadoop").resolve(file),
          conf.resolve(file),
          StandardCopyOption.REPLACE_EXISTING);
    }
    append("hadoop-env.sh", "export JDK_JAVA_OPTIONS='" + Jdk.ADD_OPENS + "'");
    append(
        "hadoop-env.sh",
        "HADOOP_NAMENODE_OPTS=\"$HADOOP_NAMENODE_OPTS -Xmx60g -Dhdfs.audit.logger=INFO,RFAAUDIT\"");
    append("hadoop-env.sh", "export HADOOP_LOG_DIR=%1$s HADOOP_PID_DIR=%1$s".formatted(data()));
    append("hadoop-env.sh", "export YARN_LOG_DIR=%s YARN_HEAPSIZE=4000".formatted(data()));
    addPlugin();
    set(
        "crossfade.runtime.hadoop2.home=%s;crossfade.runtime.hadoop3.home=%s"
            .formatted(oldHome, newHome));
  }

  @Test
  void theTrapsOfHadoop2sFilesAreFound() throws IOException {
    upgrade = upgrade(oldHome, newHome);
    append("hadoop-env.sh", "agent=" + Hadoops.AGENT + "\n" + FIRST_RELEASES_SNIPPET);
    append(
        "hadoop-env.sh",
        "[ ! -e $HADOOP_HOME/libexec/hadoop-functions.sh ] || unset HADOOP_{NAME,DATA}NODE_OPTS");

    assertThat(examine(conf).all())
        .map(Finding::toString)
        .satisfiesExactly(
            found -> assertThat(found).contains("start-script", "takes " + newHome + "/conf"),
            found -> assertThat(found).contains("heap", "NameNode has a heap of 61440 MB"),
            found -> assertThat(found).contains("heap", "NodeManager has a heap of 4000 MB"),
            found -> assertThat(found).contains("heap", "ResourceManager has a heap of 4000 MB"),
            found -> assertThat(found).contains("audit log", "[NameNode]"),
            found -> assertThat(found).contains("its log", "[NodeManager, ResourceManager]"),
            found -> assertThat(found).contains("security log", "[DataNode, NameNode]"));

    append("hadoop-env.sh", "export HADOOP_COMMON_HOME=" + oldHome);
    append("mapred-env.sh", "[[ $HADOOP_HOME = *-2.* ]] || { echo No such queue; exit 1; }");
    assertThat(examine(conf).all().toString())
        .contains("runs the jars in " + oldHome, "bin/mapred ends with: No such queue");
  }

  @Test
  void withCrossfadesScriptEachDaemonStartsAndNothingIsWritten() throws IOException {
    upgrade = upgrade(oldHome, newHome);
    sourceCrossfadesScript();
    Doctor doctor = doctor(conf);

    doctor.examineFiles();
    List<Role> started = doctor.startDaemons();

    assertThat(doctor.findings().all()).isEmpty();
    assertThat(doctor.findings().notChecked()).isEmpty();
    assertThat(started).hasSize(7);
    assertThat(data()).isEmptyDirectory();
  }

  @Test
  void bothLinesGetTheAgentOnceAndKeepTheSitesOptions() throws Exception {
    append("hadoop-env.sh", "agent=" + Hadoops.AGENT + "=off=acl\n" + FIRST_RELEASES_SNIPPET);
    sourceCrossfadesScript();
    for (Path home : List.of(oldHome, newHome)) {
      for (String daemon : List.of("namenode", "datanode", "balancer", "mover", "nodemanager")) {
        String program = daemon.equals("nodemanager") ? "yarn" : "hdfs";
        List<String> arguments = javaArgumentsOf(home.resolve("bin").resolve(program) + "", daemon);
        assertThat(arguments)
            .filteredOn(argument -> argument.startsWith("-javaagent"))
            .as(home + " " + daemon)
            .containsExactly(Hadoops.AGENT + (daemon.contains("node") ? "=off=acl" : ""));
      }
    }
    DaemonCommand nameNode = commandOf(Role.NAME_NODE);
    assertThat(nameNode.heapMegabytes()).hasValue(61440L);
    assertThat(nameNode.property("hdfs.audit.logger")).isEqualTo("INFO,RFAAUDIT");
    assertThat(nameNode.property("hadoop.security.logger")).isEqualTo("INFO,RFAS");
    assertThat(commandOf(Role.NODE_MANAGER).property("hadoop.log.file")).contains("nodemanager");
  }

  @Test
  void theExampleCopesWithHadoop2sYarnEnvByItself() throws Exception {
    Files.createSymbolicLink(directory.resolve("hadoop-resourcemanager"), newHome);

    List<String> arguments =
        javaArgumentsOf("bash", "../examples/roll/daemon.sh", "start", "resourcemanager");

    assertThat(arguments)
        .contains("-Dhadoop.root.logger=INFO,RFA")
        .anyMatch(argument -> argument.matches("-Dhadoop.log.file=.*-resourcemanager-.*"))
        .last()
        .asString()
        .contains(conf + ":");
  }

  private DaemonCommand commandOf(Role role) throws IOException {
    Map<String, String> variables =
        Map.of(
            "PATH", System.getenv("PATH"),
            "JAVA_HOME", System.getProperty("java.home"),
            "HADOOP_CONF_DIR", conf.toString());
    return new StartScripts(HadoopHome.at(newHome), variables).commandOf(role);
  }

  /** Runs a command with a JDK that only records its arguments, and then its class path. */
  private List<String> javaArgumentsOf(String... command) throws Exception {
    Path record = directory.resolve("arguments");
    Files.deleteIfExists(record);
    program(
        "jdk/bin/java",
        "#!/bin/sh\nprintf '%s\\n' \"$@\" \"$CLASSPATH\" >\"$HOME/part\"; mv \"$HOME/part\" "
            + record);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().put("HOME", directory.toString());
    builder.environment().put("JAVA_HOME", directory.resolve("jdk").toString());
    builder.environment().put("HADOOP_CONF_DIR", conf.toString());
    Cli run = Cli.run(builder);
    await(run.err()).until(() -> Files.exists(record));
    return Files.readAllLines(record);
  }
}
