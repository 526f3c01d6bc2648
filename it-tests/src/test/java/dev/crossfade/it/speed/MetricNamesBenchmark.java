package dev.crossfade.it.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Remote;
import dev.crossfade.it.support.Turns;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the old names of its metrics cost a NameNode, in CPU time. */
class MetricNamesBenchmark {
  @Test
  void oneCollection(@TempDir Path directory) throws Exception {
    try (Sandbox first = Sandbox.in(directory.resolve("off"));
        Sandbox second = Sandbox.in(directory.resolve("on"))) {
      Map<String, MetricsReader> ways = new LinkedHashMap<>();
      ways.put("without", start(first, Hadoops.AGENT + "=off=metric-names"));
      ways.put("with the old names", start(second, Hadoops.AGENT));
      assertThat(ways.get("without").names()).contains("FilesTotal").doesNotContain("TotalFiles");
      assertThat(ways.get("with the old names").names())
          .contains("TotalFiles", "BlockReportNumOps");

      new Figures("metric-names")
          .add(
              new Turns("microseconds of CPU time to collect the namesystem's metrics")
                  .take(ways, 5, 15, reader -> reader.microsEach(500)));
    }
  }

  private static MetricsReader start(Sandbox sandbox, String agent) throws IOException {
    sandbox.set("dfs.namenode.name.dir", sandbox.directory().resolve("names").toString());
    Client client =
        sandbox.client(Hadoops.NEW).addJavaOption(agent).addJavaOption("-Dproc_namenode");
    return Remote.start(client, MetricsReader.class, MetricsReader.InNameNode.class);
  }
}
