package dev.crossfade.patch.interop.restart;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * A 2.7 NodeManager with recovery leaves its containers running when it stops. Later ones kill them
 * unless they are told that a restart will follow (YARN-2331). This makes that the default again.
 */
final class NmSupervisedPatch extends Patch {
  NmSupervisedPatch() {
    super(
        Declaration.interop("nm-supervised").since(ReleaseLine.V2_10).upstream("YARN-2331"),
        new Change(
                "yarn.server.nodemanager.NodeManager",
                "serviceInit(Configuration)",
                Supervise.class)
            .in(ProcessType.NODE_MANAGER)
            .when("yarn.conf.YarnConfiguration", "NM_RECOVERY_SUPERVISED"));
  }

  static final class Supervise {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Configuration conf) {
      String[] sources = conf.getPropertySources(YarnConfiguration.NM_RECOVERY_SUPERVISED);
      if (conf.getBoolean(YarnConfiguration.NM_RECOVERY_ENABLED, false)
          && (sources == null || sources[0].equals("yarn-default.xml"))) {
        conf.set(YarnConfiguration.NM_RECOVERY_SUPERVISED, "true", "Crossfade's nm-supervised");
      }
    }
  }
}
