package dev.crossfade.it.roll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Operator;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.jobs.PairedWordCount;
import dev.crossfade.sandbox.jobs.SteadyClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every daemon of an HA cluster goes up and down, under a Hadoop 2 job and a Hadoop 2 client. */
class HaRollIT {
  private static final String BOTH_IMAGES_PASS = "(?s)(has passed the image check.*){2}";

  @Test
  void noCallFailsNoWriteIsLostAndTheJobSucceeds(@TempDir Path directory) throws Exception {
    try (Operator operator = new Operator(directory)) {
      operator.start(true, 2);
      Sandbox sandbox = operator.sandbox;
      Path stop = operator.file("stop-the-client");
      JavaProcess client =
          sandbox
              .client(Hadoops.OLD)
              .addJar(OwnJars.jarOf(SteadyClient.class))
              .run(SteadyClient.class.getName(), stop.toString());
      WordCountRun job =
          WordCountRun.submitHeld(
              sandbox,
              PairedWordCount.class,
              Hadoops.OLD,
              "-D" + PairedWordCount.ORDINARY + "=true");
      job.awaitFirstMaps();
      await().until(() -> client.output().contains(SteadyClient.READY));

      assertThat(operator.roll("run").succeed()).containsPattern(BOTH_IMAGES_PASS);
      operator.assertAllRunOn(Hadoops.NEW);
      assertThat(operator.roll("downgrade").succeed()).containsPattern(BOTH_IMAGES_PASS);
      operator.assertAllRunOn(Hadoops.OLD);

      Files.createFile(stop);
      assertThat(job.finish("job", Optional.of(Hadoops.OLD)).fault()).isEmpty();
      assertThat(client.succeed())
          .containsPattern("\n0 of \\d{2,} calls .* and 0 of \\d{2,} writes were lost");
    }
  }
}
