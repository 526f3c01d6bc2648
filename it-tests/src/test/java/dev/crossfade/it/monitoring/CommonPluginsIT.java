package dev.crossfade.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Group mappings and trash policies that were built for Hadoop 2.7, in plain JVMs. */
@NoCluster
@Tag("extended")
class CommonPluginsIT {
  @Test
  void hadoop3CallsThemAsHadoop2Did(@TempDir Path directory) throws Exception {
    Path plugins = SitePlugins.build(directory);
    List<String> onHadoop2 = use(plugins, "2.7.3");

    assertThat(onHadoop2)
        .containsExactly(
            "composite groups true",
            "groups true",
            "no trash",
            "trash .Trash is in the home: true");
    assertThat(use(plugins, "3.4.1"))
        .containsExactly("composite groups false", "groups false", "trash fails");
    for (String version : MissingNames.NEW_VERSIONS) {
      assertThat(use(plugins, version, Hadoops.AGENT)).as(version).isEqualTo(onHadoop2);
    }
  }

  private static List<String> use(Path plugins, String version, String... options)
      throws Exception {
    List<Path> jars = new ArrayList<>(Java.jarsOf(Hadoops.release(version).home()));
    jars.add(plugins);
    return SitePlugins.linesIn(Java.run(jars, List.of(options), "SitePlugins$UseCommon").succeed());
  }
}
