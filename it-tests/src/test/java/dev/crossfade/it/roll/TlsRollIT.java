package dev.crossfade.it.roll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.web.Web;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Operator;
import dev.crossfade.it.support.Tls;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Ports;
import dev.crossfade.sandbox.jobs.PairedWordCount;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** HA pairs of HDFS and YARN with TLS only, whose ZKFCs listen on a second interface. */
@Tag("extended")
class TlsRollIT {
  private static final String SECOND_INTERFACE = "127.0.0.2:";

  @Test
  @SuppressWarnings("try") // The sandbox uses that client.
  void everyDaemonIsUpgradedUnderAJob(@TempDir Path directory) throws Exception {
    try (Operator operator = new Operator(directory);
        Web web =
            Tls.demand(
                operator.sandbox,
                List.of(
                    "dfs.namenode.http-address.sandbox.nn1",
                    "dfs.namenode.http-address.sandbox.nn2",
                    "yarn.resourcemanager.webapp.address.rm1",
                    "yarn.resourcemanager.webapp.address.rm2"))) {
      for (String id : List.of("nn1", "nn2")) {
        operator.sandbox.set(
            "dfs.namenode.servicerpc-address.sandbox." + id,
            Ports.nextAddress().replaceFirst(".*:", SECOND_INTERFACE));
      }
      operator.start(true, 2);
      WordCountRun job =
          WordCountRun.submitHeld(operator.sandbox, PairedWordCount.class, Hadoops.OLD);
      job.awaitFirstMaps();

      operator.roll("run").succeed();

      assertThat(operator.count("start zkfc " + SECOND_INTERFACE)).isEqualTo(2);
      operator.assertAllRunOn(Hadoops.NEW);
      assertThat(job.finish("job", Optional.of(Hadoops.OLD)).fault()).isEmpty();
    }
  }
}
