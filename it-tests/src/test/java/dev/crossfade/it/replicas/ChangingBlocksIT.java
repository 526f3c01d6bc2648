package dev.crossfade.it.replicas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.roll.hadoop.HadoopClusterAdmin;
import dev.crossfade.roll.run.Limits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hdfs.protocol.Block;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The agent lets go of the lock as it walks, and must miss no block whatever happens then. */
@NoCluster
@Tag("extended")
class ChangingBlocksIT {
  private static final int FILES = 100_000;
  private static final int SOLE_EVERY = 50;

  private final Random random = new Random(1);
  private final GeneratedImage image =
      new GeneratedImage(FILES, file -> file % SOLE_EVERY == 0 ? 1 : 2);
  private final List<Block> all = image.blocks(file -> true);
  private final List<Block> sole = image.blocks(file -> file % SOLE_EVERY == 0);
  private final List<Block> shared = image.blocks(file -> file % SOLE_EVERY != 0);
  private SimulatedHdfs hdfs;
  private SimulatedDataNode node;

  private interface Change {
    void make(int step) throws IOException;
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "3.3.6"})
  void everySoleBlockIsFound(String version, @TempDir Path directory) throws Exception {
    try (SimulatedHdfs started = new SimulatedHdfs(directory, version)) {
      hdfs = started;
      hdfs.nameNode.javaOptions(Hadoops.AGENT);
      hdfs.start(image);
      node = hdfs.addDataNode();
      node.report(all);
      hdfs.addDataNode().report(shared);
      await().until(() -> hdfs.nameNode.web().asNameNode().safeMode().isEmpty());
      String allFound = sole.size() + " blocks have no other live replica";

      // To the other disk, and in the next round back. One of the two is walked first.
      for (int disk : List.of(1, 0)) {
        assertThat(answerDuring(sole.size(), step -> node.received(disk, sole.get(step))))
            .startsWith(allFound);
        node.received(disk, sole.toArray(Block[]::new));
      }
      // The blocks at which the walk stands leave the list.
      assertThat(answerDuring(shared.size() / 200, this::deleteTwoHundred)).startsWith(allFound);
      node.report(all);
      for (int round = 0; round < 3; round++) {
        Collections.shuffle(all, random);
        assertThat(answerDuring(2, step -> node.report(all))).startsWith(allFound);
      }
    }
  }

  private void deleteTwoHundred(int step) throws IOException {
    node.deleted(shared.subList(step * 200, step * 200 + 200).toArray(Block[]::new));
  }

  private String answerDuring(int steps, Change change) throws Exception {
    try (HadoopClusterAdmin admin = new HadoopClusterAdmin(hdfs.conf(), List.of(), new Limits())) {
      FutureTask<String> answer =
          new FutureTask<>(
              () ->
                  admin
                      .obstacles(List.of(node.member()), Set.of(), Optional.empty())
                      .get(node.member()));
      new Thread(answer).start();
      for (int step = 0; step < steps && !answer.isDone(); step++) {
        change.make(step);
      }
      return answer.get();
    }
  }
}
