package dev.crossfade.patch.extras.restart;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;

/**
 * After a ResourceManager's restart or failover, a Hadoop 2 NodeManager registers again, starts a
 * new heartbeat thread, and only then clears the flag that ends that thread. If the thread is
 * quicker, the node sends no heartbeats, and loses its containers ten minutes later. Now the flag
 * is cleared first, as in Hadoop 3.
 */
final class NmResyncPatch extends Patch {
  private static final String UPDATER = "yarn.server.nodemanager.NodeStatusUpdaterImpl";

  NmResyncPatch() {
    super(
        Declaration.extra("nm-resync").on(ReleaseLine.V2_7, ReleaseLine.V2_10),
        new Change(UPDATER, "registerWithRM()", Resume.class)
            .in(ProcessType.NODE_MANAGER)
            // The order changed when 2.7.3 added this lock.
            .when(UPDATER, "shutdownMonitor")
            .unless(UPDATER, "NodeAttributesProvider"));
  }

  static final class Resume {
    /** Only a resync registers under the lock, and by then the former thread has ended. */
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("shutdownMonitor") Object lock,
        @Advice.FieldValue(value = "isStopped", readOnly = false) boolean stopped) {
      if (Thread.holdsLock(lock)) {
        stopped = false;
      }
    }
  }
}
