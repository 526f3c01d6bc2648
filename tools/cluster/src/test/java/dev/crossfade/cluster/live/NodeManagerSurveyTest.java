package dev.crossfade.cluster.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.RecordedCluster;
import dev.crossfade.cluster.web.Web;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class NodeManagerSurveyTest {
  private static final String NODE = "nodemanager-1";

  @Test
  void tellsANodeWithThePluginFromOneWithoutAndFromNoAnswer() throws IOException {
    try (RecordedCluster cluster = new RecordedCluster("2.7.3");
        Web web = new Web(cluster.conf())) {
      cluster.bean(NODE, "Crossfade").put("PolicyRevision", 7).put("Recording", 1);
      NodeManagerSurvey survey = NodeManagerSurvey.take(cluster.conf(), web);
      PluginStatus plugin = survey.withPlugin().get(survey.all().get(0));
      assertThat(plugin.runtimes()).containsOnlyKeys("hadoop2", "hadoop3");
      assertThat(plugin.runtimes().get("hadoop3").hadoop).isEqualTo("3.3.6");
      assertThat(plugin.policyRevision()).isEqualTo(7);
      assertThat(plugin.isRecorder()).isTrue();
      assertThat(plugin.metric("NoSuchMetric")).isEmpty();
      assertThat(survey.withoutPlugin()).isEmpty();

      cluster.beans(NODE).removeAll();
      survey = NodeManagerSurvey.take(cluster.conf(), web);
      assertThat(survey.withoutPlugin()).hasSize(1);
      assertThat(survey.silent()).isEmpty();

      cluster.forbid(NODE);
      survey = NodeManagerSurvey.take(cluster.conf(), web);
      assertThat(survey.withoutPlugin()).isEmpty();
      assertThat(survey.silent().values()).singleElement().asString().contains("403");
      assertThat(survey.isListed()).isTrue();

      cluster.stop("resourcemanager-1");
      assertThat(NodeManagerSurvey.take(cluster.conf(), web).isListed()).isFalse();
    }
  }
}
