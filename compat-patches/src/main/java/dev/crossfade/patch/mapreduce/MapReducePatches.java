package dev.crossfade.patch.mapreduce;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this package. */
public final class MapReducePatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(
          Arrays.asList(
              new AddOpensPatch(),
              new HistoryFormatPatch(),
              new JobDefaultsPatch(),
              new LibJarsPatch(),
              new UberJobPatch(),
              new UmbilicalPatch()));

  private MapReducePatches() {}
}
