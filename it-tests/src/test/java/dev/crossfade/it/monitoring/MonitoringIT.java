package dev.crossfade.it.monitoring;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What monitoring and the site's plugins get from a small cluster of each release. */
@Tag("extended")
class MonitoringIT {
  @Test
  void oldNamesAndPluginsWorkAndTheManualListsTheRest(@TempDir Path directory) throws Exception {
    Path plugins = SitePlugins.build(directory);
    Map<String, Replies> byVersion = new HashMap<>();
    for (String version : MissingNames.VERSIONS) {
      byVersion.put(
          version, WatchedDaemons.ofCluster(directory.resolve(version), version, plugins));
    }

    SoftAssertions softly = new SoftAssertions();
    MissingNames.compareWithManual(byVersion, softly);
    for (String version : MissingNames.NEW_VERSIONS) {
      checkValues(version, byVersion.get(version), softly);
    }
    for (String version : List.of("2.7.3", "3.3.6", "3.4.1", "3.5.0")) {
      softly
          .assertThat(byVersion.get(version).saidByPlugins())
          .as(version)
          .contains(
              "audit create /data/file",
              "volume for 134217728 has storage: true",
              "permit root.default",
              "check SUBMIT_APP root.default");
    }
    softly.assertAll();
  }

  private static void checkValues(String version, Replies replies, SoftAssertions softly) {
    JsonNode info = replies.of("NameNode NameNodeInfo");
    JsonNode files = replies.of("NameNode FSNamesystem");
    JsonNode activity = replies.of("NameNode NameNodeActivity");
    softly
        .assertThat(info.path("TotalFiles"))
        .as(version)
        .isEqualTo(replies.of("NameNode FSNamesystemState").get("FilesTotal"));
    softly.assertThat(files.path("TotalFiles")).as(version).isEqualTo(files.get("FilesTotal"));
    softly
        .assertThat(info.path("NNStarted").asText())
        .as(version)
        .isEqualTo(
            Date.from(Instant.ofEpochMilli(info.path("NNStartedTimeInMillis").asLong()))
                .toString());
    for (String name : List.of("BlockReportNumOps", "BlockReportAvgTime")) {
      softly.assertThat(activity.path(name)).as(version).isEqualTo(activity.get("Storage" + name));
    }
    softly
        .assertThat(replies.of("DataNode FSDatasetState-null").path("Capacity"))
        .as(version)
        .isEqualTo(replies.of("DataNode FSDatasetState-*").get("Capacity"));
    JsonNode application = replies.of("ResourceManager /ws/v1/cluster/apps/application*");
    softly
        .assertThat(application.findValuesAsText("virtualCores"))
        .as(version)
        .containsExactly("1");
  }
}
