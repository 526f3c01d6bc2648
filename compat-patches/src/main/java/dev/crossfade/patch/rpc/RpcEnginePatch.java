package dev.crossfade.patch.rpc;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Host;
import dev.crossfade.agent.Patch;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;

/**
 * A Hadoop 2 client leaves {@code rpc.engine.*} in the configuration that it ships. Hadoop 3.3
 * obeys that, though its own protocols need the engine for its shaded protobuf (HADOOP-17046). This
 * drops just that one stale choice, so a job's own engine still holds.
 */
public final class RpcEnginePatch extends Patch {
  public RpcEnginePatch() {
    super(
        "rpc-engine",
        new Change("ipc.RPC", "setProtocolEngine(Configuration,Class,Class)", DropStaleEngine.class)
            .in(Host.CONTAINER, Host.CLIENT)
            .when("ipc.ProtobufRpcEngine2"));
  }

  static final class DropStaleEngine {
    private static final String OLD_ENGINE = "org.apache.hadoop.ipc.ProtobufRpcEngine";

    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) Configuration conf,
        @Advice.Argument(1) Class<?> protocol,
        @Advice.Argument(2) Class<?> engine) {
      String key = "rpc.engine." + protocol.getName();
      if (engine.getName().equals(OLD_ENGINE + "2") && OLD_ENGINE.equals(conf.getTrimmed(key))) {
        conf.set(key, engine.getName());
      }
    }
  }
}
