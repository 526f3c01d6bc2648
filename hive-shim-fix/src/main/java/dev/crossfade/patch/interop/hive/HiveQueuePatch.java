package dev.crossfade.patch.interop.hive;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionInfo;

/**
 * A HiveServer2 that runs all jobs as itself asks the Fair Scheduler's classes for each user's
 * queue. Hadoop 3's answer only inside a ResourceManager, so no session opens. The answer now comes
 * from the same file by the same rules.
 */
final class HiveQueuePatch extends Patch {
  private static final String SHIM = "hive.schshim.FairSchedulerShim";

  HiveQueuePatch() {
    super(
        Declaration.interop("hive-queue").since(ReleaseLine.V3_3),
        new Change(SHIM, "refreshDefaultQueue(Configuration,String)", Place.class)
            .when(OldHive.HADOOP_3)
            .when(SHIM, "assignAppToQueue"));
  }

  static final class Place {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.Argument(0) Configuration conf, @Advice.Argument(1) String user)
        throws IOException {
      if (VersionInfo.getVersion().startsWith("2.")) {
        return false;
      }
      String queue = FairPlacement.queueOf(user, conf);
      if (queue != null) {
        conf.set("mapreduce.job.queuename", queue);
      }
      return true;
    }
  }
}
