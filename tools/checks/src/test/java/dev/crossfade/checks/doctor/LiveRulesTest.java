package dev.crossfade.checks.doctor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.crossfade.cluster.RecordedCluster;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.SiteXml;
import dev.crossfade.cluster.home.DistributionCache;
import dev.crossfade.cluster.live.LiveCluster;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Doctor's rules for a running cluster, on the recorded replies of real daemons. */
class LiveRulesTest {
  /** The findings that come from beans. The others come from settings, as they do for files. */
  private static final Set<FindingType> LIVE =
      EnumSet.of(
          FindingType.UNREACHABLE,
          FindingType.AGENT,
          FindingType.PATCH_FAILED,
          FindingType.PATCH_OFF,
          FindingType.HDFS_HEALTH,
          FindingType.FAILED_DISK,
          FindingType.DISK_HEADROOM,
          FindingType.BROKEN_RUNTIME,
          FindingType.PLUGIN_JAR,
          FindingType.EARLY_COMMIT,
          FindingType.STORAGE,
          FindingType.ERASURE_CODING);

  private static Site site;
  private RecordedCluster cluster;

  @BeforeAll
  static void readSite(@TempDir Path directory) throws IOException {
    DistributionCache cache = DistributionCache.ofUser();
    Upgrade upgrade =
        new Upgrade(
            HadoopHome.at(cache.get("2.7.3").home()), HadoopHome.at(cache.get("3.3.6").home()));
    try (RecordedCluster recorded = new RecordedCluster("2.7.3")) {
      ConfDirectory conf = ConfDirectory.at(recorded.writeSiteFiles(directory));
      site = new Site(upgrade, conf, conf, Map.of());
    }
  }

  @AfterEach
  void stop() throws IOException {
    cluster.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "3.3.6"})
  void aSoundClusterHasNoFindings(String version) throws IOException {
    cluster = new RecordedCluster(version);

    assertThat(examine()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "3.3.6"})
  void theStateOfHdfsIsTheActiveNameNodes(String version) throws IOException {
    cluster = new RecordedCluster(version);
    cluster.bean("namenode-2", "NameNodeInfo").put("Safemode", "Safe mode is ON.");
    cluster
        .bean("namenode-1", "NameNodeInfo")
        .put("NumberOfMissingBlocks", 1)
        .put("UpgradeFinalized", false);
    cluster.replace(
        "namenode-1", "NameNodeInfo", "LiveNodes", "\"remaining\":\\d+", "\"remaining\":0");

    assertThat(examine())
        .satisfiesExactly(
            finding ->
                assertFinding(finding, "hdfs-health: HDFS has an earlier upgrade", "namenode-1"),
            finding -> assertFinding(finding, "hdfs-health: HDFS is missing blocks", "namenode-1"),
            finding -> assertFinding(finding, "disk-headroom: ", "datanode-1", "datanode-2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "3.3.6"})
  void aDaemonThatDoesNotAnswerIsNeverPassed(String version) throws IOException {
    cluster = new RecordedCluster(version);
    cluster.stop("datanode-2");
    cluster.stop("resourcemanager-1");

    assertThat(examine())
        .satisfiesExactly(
            finding ->
                assertFinding(
                    finding,
                    "unreachable: A daemon does not answer",
                    "datanode-2",
                    "resourcemanager-1"),
            finding -> assertFinding(finding, "unreachable: No ResourceManager answers as active"));
  }

  @Test
  void onHadoop2NodeManagersAndFailedDisksNeedTheAgentAndACommitIsEarly() throws IOException {
    cluster = new RecordedCluster("2.7.3");
    cluster.beans("nodemanager-1").remove("Crossfade:name=Patches");
    cluster.replace("namenode-1", "NameNodeInfo", "LiveNodes", "\"volfails\":0", "\"volfails\":1");
    cluster.settings("namenode-2").put(Names.FORMATS, "hadoop3");

    assertThat(examine())
        .satisfiesExactly(
            finding ->
                assertFinding(
                    finding, "agent: A Hadoop 2 NodeManager has no agent", "nodemanager-1"),
            finding -> assertFinding(finding, "failed-disk: ", "datanode-1", "datanode-2"),
            finding -> assertFinding(finding, "early-commit: ", "namenode-2"));
  }

  @Test
  void onHadoop3EachDaemonNeedsTheAgentAndStorageThatHadoop2CanOpen() throws IOException {
    cluster = new RecordedCluster("3.3.6");
    cluster.beans("datanode-1").remove(List.of("Crossfade:name=Patches", "Crossfade:name=Storage"));
    cluster.bean("datanode-2", "Storage").put("KeptFor", "2.10");
    cluster.bean("namenode-2", "Storage").put("CanGoBack", false).put("Reason", "Committed.");
    cluster.bean("namenode-1", "ECBlockGroupsState").put("TotalECBlockGroups", 1);

    assertThat(examine())
        .satisfiesExactly(
            finding ->
                assertFinding(finding, "agent: A Hadoop 3 daemon has no agent", "datanode-1"),
            finding ->
                assertFinding(
                    finding,
                    "storage: A daemon cannot go back to Hadoop 2. Committed.",
                    "namenode-2"),
            finding ->
                assertFinding(
                    finding, "storage: A daemon's storage is kept for 2.10", "datanode-2"),
            finding -> assertFinding(finding, "erasure-coding: ", "namenode-1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          security.applicationclient.protocol.acl            | 'alice,yarn'   |
          security.applicationclient.protocol.acl            | ' staff,hadoop'|
          security.applicationclient.protocol.acl            | 'alice staff'  | add yarn to security.applicationclient
          security.client.protocol.acl.blocked               | ' hadoop'      | take yarn out of security.client.protocol.acl.blocked
          security.service.authorization.default.acl         | 'alice'        | add yarn to security.service.authorization.default.acl
          """)
  void theServiceAclsMustAdmitTheNodeManagers(
      String key, String acl, String fix, @TempDir Path directory) throws IOException {
    cluster = new RecordedCluster("2.7.3");
    Files.writeString(
        cluster.writeSiteFiles(directory).resolve("hadoop-policy.xml"),
        "<configuration>" + SiteXml.of(Map.of(key, acl)) + "</configuration>");
    ConfDirectory conf = ConfDirectory.at(directory);
    Site guarded =
        new Site(site.upgrade, conf, conf, Map.of("hadoop.security.authorization", "true"));
    Findings findings = new Findings();

    new AccessRules(guarded, user -> List.of("hadoop"), findings).checkServiceAcls("yarn");

    assertThat(findings.notChecked()).isEmpty();
    if (fix == null) {
      assertThat(findings.all()).isEmpty();
    } else {
      assertThat(findings.all()).isNotEmpty().allMatch(finding -> finding.fix().contains(fix));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "3.3.6"})
  void theNodeManagersMustBeAbleToViewAllApplications(String version, @TempDir Path directory)
      throws IOException {
    cluster = new RecordedCluster(version);
    ConfDirectory files = ConfDirectory.at(cluster.writeSiteFiles(directory));
    Site own = new Site(site.upgrade, files, files, Map.of());
    ObjectNode settings = cluster.settings("resourcemanager-1");
    Path capacity = directory.resolve("capacity-scheduler.xml");
    String rootAcl = "yarn.scheduler.capacity.root.acl_administer_queue";
    Files.writeString(
        capacity, "<configuration>" + SiteXml.of(Map.of(rootAcl, " ")) + "</configuration>");
    try (Web web = new Web(cluster.conf())) {
      LiveDaemon manager =
          LiveCluster.find(cluster.conf(), web).active(Role.RESOURCE_MANAGER).get(0);
      settings.put("yarn.acl.enable", "true");
      assertThat(hidden(own, "nm", manager)).as("by default all are administrators").isEmpty();
      settings.put("yarn.admin.acl", " hadoop");
      assertThat(hidden(own, "nm", manager)).as("by its group").isEmpty();
      settings.put("yarn.admin.acl", "ann ops");
      assertThat(hidden(own, StateRules.processUserOf(manager), manager)).isEmpty();
      assertThat(hidden(own, "nm", manager))
          .contains("lack the cause", "set yarn.admin.acl=nm,ann ops")
          .doesNotContain("could not be read");
      settings.put("yarn.webapp.filter-entity-list-by-user", "true");
      assertThat(hidden(own, "nm", manager)).contains("they get no record");

      Files.writeString(capacity, "<configuration/>");
      assertThat(hidden(own, "nm", manager)).as("by default all administer the root").isEmpty();

      settings.put("yarn.resourcemanager.scheduler.class", "a.FairScheduler");
      assertThat(hidden(own, "nm", manager)).contains("could not be read");
      Path fair = directory.resolve("fair-scheduler.xml");
      String queue =
          "<allocations><queue name='%s'><aclAdministerApps>"
              + " </aclAdministerApps></queue></allocations>";
      Files.writeString(fair, queue.formatted("etl"));
      assertThat(hidden(own, "nm", manager)).isEmpty();
      Files.writeString(fair, queue.formatted("root"));
      assertThat(hidden(own, "nm", manager)).contains("may not view").doesNotContain("be read");
      settings.put("yarn.acl.enable", "false");
      assertThat(hidden(own, "nm", manager)).isEmpty();
    }
  }

  private static String hidden(Site own, String user, LiveDaemon manager) throws IOException {
    Findings findings = new Findings();
    new AccessRules(own, any -> List.of("hadoop"), findings).checkApplicationAcls(user, manager);
    return findings.all().stream().map(Finding::toString).collect(joining());
  }

  private List<Finding> examine() throws IOException {
    Findings findings = new Findings();
    Configuration conf = cluster.conf();
    try (Web web = new Web(conf)) {
      // One percent, so that the disk that the replies were recorded on does not matter.
      new LiveRules(site, LiveCluster.find(conf, web), conf, 1, findings).check();
    }
    return findings.all().stream()
        .filter(finding -> LIVE.contains(finding.id()))
        // The recording has no files, so only the cluster tests check the state directory.
        .filter(finding -> !finding.problem().contains("getFileInfo was not recorded"))
        .toList();
  }

  private void assertFinding(Finding finding, String start, String... daemons) {
    assertThat(finding).asString().startsWith(start);
    assertThat(finding.daemons()).hasSameSizeAs(daemons);
    for (String daemon : daemons) {
      assertThat(finding.daemons()).anyMatch(name -> name.contains(cluster.webAddress(daemon)));
    }
  }
}
