package dev.crossfade.it.support;

import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Settings that spare a test some of Hadoop's idle waits. */
public final class Sandboxes {
  /**
   * About every third close of a file comes before the DataNode's report, and the client then
   * sleeps for 400 ms. With these it asks again sooner and more often. Hadoop 2.7 ignores the
   * delay.
   */
  public static final Map<String, String> QUICK_CLOSES =
      Map.of(
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "10",
          "dfs.client.block.write.locateFollowingBlock.retries", "12");

  private Sandboxes() {}

  public static Sandbox withQuickCloses(Path directory) throws IOException {
    Sandbox sandbox = Sandbox.in(directory);
    for (Map.Entry<String, String> setting : QUICK_CLOSES.entrySet()) {
      sandbox.set(setting.getKey(), setting.getValue());
    }
    return sandbox;
  }

  /**
   * A NodeManager's orderly stop waits ten seconds for any deletion of logs that it has scheduled.
   * Here it schedules none, and its deletion service, for which a stop does not wait, keeps them.
   */
  public static void stopNodeManagersQuickly(Sandbox sandbox) throws IOException {
    sandbox
        .set("yarn.nodemanager.log.retain-seconds", "0")
        .set("yarn.nodemanager.delete.debug-delay-sec", "3600");
  }
}
