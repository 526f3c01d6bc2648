package dev.crossfade.patch.interop.rpc;

import static java.util.Objects.requireNonNull;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.Formats;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.LocalResource;

/**
 * A client leaves {@code rpc.engine.*} in the configuration that it ships, and Hadoop obeys that
 * from 2.10 on. But since 3.3 its own protocols need another engine than before (HADOOP-17046), so
 * a job dies on the other side of that release. This drops just that stale choice, and a job's own
 * engine still holds.
 */
final class RpcEnginePatch extends Patch {
  private static final String SET = "setProtocolEngine(Configuration,Class,Class)";
  private static final String OLD_ENGINE = "org.apache.hadoop.ipc.ProtobufRpcEngine";
  private static final String NEW_ENGINE = OLD_ENGINE + "2";
  private static final String HAS_NEW_ENGINE = "ipc.ProtobufRpcEngine2";

  RpcEnginePatch() {
    super(
        Declaration.interop("rpc-engine").since(ReleaseLine.V2_10).upstream("HADOOP-17046"),
        new Change("ipc.RPC", SET, DropOldEngine.class)
            .in(ProcessType.CONTAINER, ProcessType.CLIENT)
            .when(HAS_NEW_ENGINE),
        new Change("ipc.RPC", SET, DropNewEngine.class)
            .in(ProcessType.CONTAINER, ProcessType.CLIENT)
            // Before the release with this class, Hadoop overwrites the setting.
            .when("ipc.AlignmentContext")
            .unless(HAS_NEW_ENGINE),
        new Change(
                "mapreduce.v2.app.job.impl.TaskAttemptImpl",
                "configureJobConf(Configuration,Map,JobID)",
                DropFromTaskJobXml.class)
            .in(ProcessType.CONTAINER)
            .when("mapreduce.v2.app.MRAppMaster")
            .when(HAS_NEW_ENGINE));
  }

  static final class DropOldEngine {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) Configuration conf,
        @Advice.Argument(1) Class<?> protocol,
        @Advice.Argument(2) Class<?> engine) {
      if (engine.getName().equals(NEW_ENGINE)) {
        drop(OLD_ENGINE, protocol, engine, conf);
      }
    }

    static void drop(String stale, Class<?> protocol, Class<?> engine, Configuration conf) {
      String key = "rpc.engine." + protocol.getName();
      if (stale.equals(conf.getTrimmed(key))) {
        conf.set(key, engine.getName());
      }
    }
  }

  static final class DropFromTaskJobXml {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) Configuration conf,
        @Advice.Argument(1) Map<String, LocalResource> resources)
        throws IOException {
      if (Formats.areOld(conf)) {
        TaskJobXml.dropEngine(NEW_ENGINE, requireNonNull(resources.get("job.xml")), conf);
      }
    }
  }

  static final class DropNewEngine {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) Configuration conf,
        @Advice.Argument(1) Class<?> protocol,
        @Advice.Argument(2) Class<?> engine) {
      DropOldEngine.drop(NEW_ENGINE, protocol, engine, conf);
    }
  }
}
