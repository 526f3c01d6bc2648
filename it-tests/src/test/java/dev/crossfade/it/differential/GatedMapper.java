package dev.crossfade.it.differential;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;

/** Holds its job still, for as long as the probes of a running job take. */
public final class GatedMapper extends TokenCounterMapper {
  static final String FOLDER = "differential.gate";
  static final String ARRIVED = "arrived";
  static final String OPEN = "open";

  @Override
  protected void setup(Context context) throws IOException, InterruptedException {
    Path gate = Path.of(context.getConfiguration().get(FOLDER));
    Files.createFile(gate.resolve(ARRIVED));
    while (!Files.exists(gate.resolve(OPEN))) {
      Thread.sleep(50);
    }
    System.out.println("Mapped by " + context.getTaskAttemptID());
  }
}
