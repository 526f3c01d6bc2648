package dev.crossfade.it.support;

import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;

/** Sandboxes for tests that write many files. */
public final class Sandboxes {
  private Sandboxes() {}

  /**
   * About every third close of a file comes before the DataNode's report, and the client then
   * sleeps for 400 ms. Here it asks again sooner and more often. Hadoop 2.7 has no such setting.
   */
  public static Sandbox withQuickCloses(Path directory) throws IOException {
    return Sandbox.in(directory)
        .set("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10")
        .set("dfs.client.block.write.locateFollowingBlock.retries", "12");
  }
}
