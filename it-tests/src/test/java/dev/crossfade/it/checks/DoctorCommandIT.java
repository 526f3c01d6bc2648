package dev.crossfade.it.checks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.NoCluster;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code crossfade doctor --offline}, from the distribution. */
@NoCluster
class DoctorCommandIT extends CorrectSite {
  @Test
  void theCommandPrintsXmlAndEditsNothing() throws Exception {
    set("yarn.nodemanager.aux-services=a&b;yarn.resourcemanager.ha.enabled=false");
    String before = Files.readString(conf.resolve("yarn-site.xml"));
    Cli xml =
        Cli.run("doctor", "--offline", "--conf", conf.toString(), "--xml", "--ignore=daemon-start");
    assertThat(xml.exitCode()).isEqualTo(1);
    assertThat(xml.out())
        .contains(
            "<!-- yarn-site.xml -->",
            "<value>a&amp;b,crossfade</value>",
            "more than a property: 1");
    assertThat(conf.resolve("yarn-site.xml")).hasContent(before);
  }

  @Test
  @Tag("extended")
  void acceptedFindingsDoNotFailTheCommand() throws Exception {
    set("yarn.nodemanager.aux-services=;yarn.resourcemanager.ha.enabled=false");
    String json =
        Cli.run(
                "doctor",
                "--offline",
                "--conf",
                conf.toString(),
                "--json",
                "--ignore",
                "plugin,yarn-ha,daemon-start")
            .succeed();
    assertThat(new ObjectMapper().readTree(json).get("findings")).isEmpty();
    assertThat(Cli.run("doctor", "--ignore", "nonesuch").exitCode()).isEqualTo(2);
  }
}
