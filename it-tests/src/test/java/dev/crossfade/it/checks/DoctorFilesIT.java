package dev.crossfade.it.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.checks.doctor.Finding;
import dev.crossfade.checks.doctor.FindingType;
import dev.crossfade.checks.doctor.Findings;
import dev.crossfade.cluster.conf.SiteXml;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Doctor's rules on directories and homes: a correct site has no finding, and each fault has its
 * own.
 */
@NoCluster
class DoctorFilesIT extends CorrectSite {
  @Test
  void aCorrectSiteHasNoFinding() throws IOException {
    Findings findings = examine(conf);
    assertThat(findings.all()).isEmpty();
    assertThat(findings.notChecked()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bad-setting       | crossfade.observe_only=true
          bad-setting       | crossfade.default-runtime=hadoop4
          bad-setting       | crossfade.formats=3
          bad-setting       | crossfade.datanode.trash-limit=500
          bad-setting       | crossfade.datanode.trash_limit=500g
          bad-setting       | crossfade.patches-off=nonesuch
          default-change    | dfs.namenode.fs-limits.max-blocks-per-file=
          default-change    | dfs.namenode.acls.enabled=
          default-change    | dfs.namenode.acls.enabled=true
          default-port      | dfs.datanode.address=
          default-port      | dfs.http.policy=HTTPS_ONLY
          dispatcher-log    | yarn.dispatcher.print-events-info.threshold=
          failover          | dfs.ha.fencing.methods=
          failover          | dfs.client.failover.proxy.provider.main=
          fencing           | dfs.ha.fencing.methods=sshfence
          fencing           | yarn.resourcemanager.store.class=
          hdfs-ha           | dfs.nameservices=main,lone;dfs.namenode.http-address.lone=localhost:4;dfs.namenode.secondary.http-address.lone=localhost:5
          history-format    | mapreduce.jobhistory.jhist.format=binary
          job-defaults      | mapreduce.map.memory.mb=
          log-layout        | yarn.log-aggregation-enable=true;yarn.nodemanager.remote-app-log-dir-include-older=false
          log-layout        | yarn.log-aggregation-enable=true;yarn.nodemanager.remote-app-log-dir=s3a://logs/yarn
          missing-class     | io.compression.codecs=org.apache.hadoop.io.compress.ZStandardCodec
          nm-port           | yarn.nodemanager.address=
          nm-port           | mapreduce.shuffle.port=0
          nm-recovery       | yarn.nodemanager.recovery.enabled=ture
          nm-recovery-dir   | yarn.nodemanager.recovery.dir=
          nm-supervised     | yarn.nodemanager.recovery.supervised=false
          observe-only      | crossfade.observe-only=true
          patch-off         | crossfade.patches-off=umbilical
          plugin            | yarn.nodemanager.aux-services=mapreduce_shuffle
          plugin            | yarn.nodemanager.container-executor.class=
          plugin            | yarn.nodemanager.aux-services.crossfade.classpath=/x
          refused-setting   | dfs.namenode.provided.enabled=true
          refused-setting   | dfs.namenode.send.qop.enabled=true
          refused-setting   | yarn.resourcemanager.zk-appid-node.split-index=2
          refused-setting   | yarn.node-labels.enabled=true;yarn.node-labels.configuration-type=distributed
          renamed-key       | hadoop.zk.address=localhost:4
          rm-elector        | yarn.resourcemanager.ha.curator-leader-elector.enabled=true
          rm-recovery       | yarn.resourcemanager.recovery.enabled=
          rm-recovery       | yarn.resourcemanager.work-preserving-recovery.enabled=false
          rm-recovery       | yarn.resourcemanager.store.class=x.MemoryRMStateStore
          time-units        | dfs.client.datanode-restart.timeout=2m
          time-units        | dfs.datanode.balance.bandwidthPerSec=100m
          way-back          | crossfade.hdfs.old-release=2.10
          way-back          | dfs.datanode.data.dir=[NVDIMM]/data
          way-back          | dfs.namenode.snapshot.capture.openfiles=true
          web-login         | hadoop.security.authentication=kerberos
          webhdfs           | dfs.webhdfs.enabled=false
          yarn-ha           | yarn.resourcemanager.ha.enabled=false
          """)
  void eachFaultHasItsOwnFindingWhichItsPropertiesFix(String id, String changes)
      throws IOException {
    set(changes);
    List<Finding> found = assertOnly(id);
    if (!found.get(0).properties().isEmpty()) {
      found.forEach(finding -> properties.putAll(finding.properties()));
      set("");
      assertThat(examine(conf).all()).isEmpty();
    }
  }

  @Test
  void aUnitIsConvertedToThatOfItsKey() throws IOException {
    set("dfs.client.datanode-restart.timeout=2m;dfs.blocksize=256m");
    assertThat(assertOnly("time-units"))
        .extracting(Finding::properties)
        .containsExactly(Map.of("dfs.client.datanode-restart.timeout", "120"));
  }

  @Test
  void theCommitLiftsWhatOnlyADowngradeNeeds() throws IOException {
    set(
        "crossfade.formats=hadoop3;dfs.namenode.provided.enabled=true;yarn.resourcemanager.ha.curator-leader-elector.enabled=true;dfs.datanode.address=");
    assertThat(examine(conf).all()).isEmpty();
  }

  @Test
  void aSecretIsNotPrintedInAFix() throws IOException {
    set("hadoop.zk.auth=digest:yarn:hunter2");
    assertThat(assertOnly("renamed-key", "yarn.resourcemanager.zk-auth").toString())
        .doesNotContain("hunter2");
  }

  @Test
  void aSettingForHdfsInYarnsFileIsMisplaced() throws IOException {
    Path yarn = conf.resolve("yarn-site.xml");
    Files.writeString(
        yarn,
        Files.readString(yarn)
            .replace(
                "</configuration>",
                SiteXml.of(Map.of("crossfade.datanode.trash-limit", "5g")) + "</configuration>"));
    assertOnly("misplaced-setting", "In core-site.xml, set crossfade.datanode.trash-limit=5g");
  }

  @Test
  void eachVersionMayHaveADirectoryOfItsOwn() throws IOException {
    Map<String, String> changed = new HashMap<>(properties);
    changed.put("dfs.namenode.acls.enabled", "true");
    Findings findings = examine(SiteFiles.write(directory.resolve("new"), changed));
    assertThat(findings.all())
        .extracting(Finding::id)
        .containsExactly(FindingType.PLUGIN_JAR, FindingType.WAY_BACK);
    assertThat(findings.notChecked()).singleElement().asString().contains("has no hadoop-env.sh");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          agent-option   | HDFS_DATANODE_OPTS    | unset HDFS_DATANODE_OPTS
          agent-option   | Hadoop 2.7.3          | unset YARN_NODEMANAGER_OPTS
          agent-option   | not a readable file   | HDFS_NAMENODE_OPTS=-javaagent:/no/crossfade-agent.jar
          agent-option   | Another agent         | HADOOP_OPTS=-javaagent:/metrics.jar=9100
          daemon-log     | security log          | unset HADOOP_SECURITY_LOGGER
          daemon-log     | INFO,console          | YARN_OPTS=-Dhadoop.root.logger=${YARN_ROOT_LOGGER:-INFO,console}
          heap           | 4000 MB on Hadoop 2   | YARN_HEAPSIZE=4000
          start-script   | yarn command of       | export YARN_CONF_DIR="${YARN_CONF_DIR:-$HADOOP_YARN_HOME/conf}"
          patch-off      | acl                   | HDFS_NAMENODE_OPTS="${HDFS_NAMENODE_OPTS% }=off=acl"
          shell-variable | ignores HDFS_NAMENODE | HADOOP_NAMENODE_OPTS=$HDFS_NAMENODE_OPTS; HDFS_NAMENODE_OPTS+=-Xmx9g
          """)
  void theScriptsAreRunAsHadoopRunsThem(String id, String words, String line) throws IOException {
    Files.writeString(conf.resolve("hadoop-env.sh"), line + "\n", StandardOpenOption.APPEND);
    assertOnly(id, words);
  }

  @Test
  void aFormatPatchMayBeOffOnlyAfterTheCommit() throws IOException {
    Files.writeString(
        conf.resolve("hadoop-env.sh"),
        "HDFS_NAMENODE_OPTS=\"${HDFS_NAMENODE_OPTS% }=off=fsimage\"\n",
        StandardOpenOption.APPEND);
    assertOnly("bad-setting", "needs the patch fsimage will not start", "Turn off no patch");
    set("crossfade.formats=hadoop3");
    assertOnly("patch-off", "fsimage");
  }

  @Test
  void hadoop2sVariableHidesTheAgentFromHadoop3() throws IOException {
    Files.writeString(
        conf.resolve("hadoop-env.sh"),
        "export HADOOP_DATANODE_OPTS=-Xmx4g\n",
        StandardOpenOption.APPEND);
    assertThat(examine(conf).all())
        .extracting(Finding::id)
        .containsExactly(FindingType.AGENT_OPTION, FindingType.SHELL_VARIABLE);
  }

  @Test
  void aScriptThatExitsIsSaidToBeUnchecked() throws IOException {
    Files.writeString(conf.resolve("mapred-env.sh"), "exit 1\n");
    assertThat(examine(conf).notChecked())
        .singleElement()
        .asString()
        .contains("mapred-env.sh", "exits");
  }

  @Test
  void blockTokensNeedTheAgentInTheBalancer() throws IOException {
    set("dfs.block.access.token.enable=true");
    assertOnly("agent-option", "HDFS_BALANCER_OPTS, HDFS_MOVER_OPTS");
  }

  @Test
  void thePluginNeedsItsJarAndTheAgentBesideIt() throws IOException {
    Path alone = Files.copy(PLUGIN_JAR, directory.resolve("crossfade-nodemanager.jar"));
    Files.writeString(
        conf.resolve("yarn-env.sh"),
        "YARN_USER_CLASSPATH=" + alone.resolveSibling("*") + "\n",
        StandardOpenOption.APPEND);
    assertOnly("plugin-jar", "no agent beside");
    Files.delete(alone);
    assertOnly("plugin-jar", "ln -s " + PLUGIN_JAR);
  }

  @Test
  void nativeLibrariesMustBeEachVersionsOwnAndFitOpenSsl() throws IOException {
    Path older = program("native2/libhadoop.so", "EVP_CIPHER_CTX_block_size").getParent();
    set("crossfade.runtime.hadoop2.native-dir=" + older);
    assertOnly("native-library", "has none");
    set("crossfade.runtime.hadoop3.native-dir=" + older);
    assertOnly("native-library", "the same");
    set(
        "crossfade.runtime.hadoop3.native-dir="
            + program("native3/libhadoop.so", "3 EVP_CIPHER_CTX_block_size").getParent());
    Path crypto = program("ssl/libcrypto.so", "EVP_CIPHER_CTX_get_block_size");
    Files.writeString(
        conf.resolve("hadoop-env.sh"),
        "LD_LIBRARY_PATH=" + crypto.getParent() + "\n",
        StandardOpenOption.APPEND);
    assertThat(examine(conf).all()).isEmpty();
    set("dfs.encrypt.data.transfer.cipher.suites=AES/CTR/NoPadding");
    assertOnly("openssl", crypto.toString());
  }

  @Test
  void theLinuxExecutorNeedsItsBinaryAndItsCfg() throws IOException {
    set(
        "yarn.nodemanager.container-executor.class=dev.crossfade.yarn.LinuxRuntimeExecutor;yarn.nodemanager.linux-container-executor.group=hadoop");
    assertOnly("linux-executor", Hadoops.NEW.home() + "/bin/container-executor is missing");
    set(
        "yarn.nodemanager.linux-container-executor.path="
            + program("yarn/bin/container-executor", ""));
    assertOnly(
        "linux-executor",
        "container-executor.cfg is missing",
        "chmod 6050",
        "Both Hadoops would run");
    Path cfg =
        program(
            "yarn/etc/hadoop/container-executor.cfg",
            "yarn.nodemanager.linux-container-executor.group=other#comment\n");
    Files.setPosixFilePermissions(cfg, PosixFilePermissions.fromString("rw-rw-rw-"));
    assertOnly(
        "linux-executor",
        "does not name the NodeManager's group",
        "others than root can change " + cfg);
  }

  @Test
  void theFixForTheWebLoginNamesOnlyAKeytabThatNodeManagersCanRead() throws IOException {
    set(
        """
        hadoop.security.authentication=kerberos
        dfs.namenode.keytab.file=/keytabs/hdfs
        dfs.web.authentication.kerberos.keytab=/keytabs/hdfs
        yarn.nodemanager.keytab=/keytabs/yarn
        """);
    assertThat(assertOnly("web-login", "all daemons can read").get(0).properties()).isEmpty();
    set(
        "hadoop.http.authentication.type=kerberos;hadoop.http.authentication.kerberos.keytab=/keytabs/hdfs");
    assertOnly("web-login", "The NodeManager cannot read /keytabs/hdfs", "all daemons can read");
    set("yarn.nodemanager.webapp.spnego-keytab-file=/keytabs/http");
    assertThat(assertOnly("web-login").get(0).properties())
        .isEqualTo(Map.of("hadoop.http.authentication.kerberos.keytab", "/keytabs/http"));
  }

  @Test
  void theManualListsEveryFinding() throws IOException {
    String manual = Files.readString(Path.of("../docs/doctor.md"));
    for (FindingType fault : FindingType.values()) {
      assertThat(manual)
          .contains("| `%s` | %s | %s |".formatted(fault, fault.phase(), fault.severity()));
    }
  }
}
