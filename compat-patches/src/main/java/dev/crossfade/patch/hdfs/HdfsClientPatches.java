package dev.crossfade.patch.hdfs;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this package. */
public final class HdfsClientPatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(
          Arrays.asList(
              new AclPatch(),
              new BelowAFilePatch(),
              new ContentSummaryPatch(),
              new ErasureCodingPatch(),
              new InotifyPatch()));

  private HdfsClientPatches() {}
}
