package dev.crossfade.patch.interop.mapreduce;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicBoolean;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.ipc.Client;
import org.apache.hadoop.ipc.RemoteException;
import org.jspecify.annotations.Nullable;

/**
 * Tasks speak protocol 19 to their ApplicationMaster in Hadoop 2, and 21 in Hadoop 3
 * (MAPREDUCE-5189, MAPREDUCE-7022). With this, the Hadoop 3 side speaks 19 to a peer that does, be
 * that peer the task or the ApplicationMaster.
 */
final class UmbilicalPatch extends Patch {
  private static final String ENGINE = "ipc.WritableRpcEngine$";

  UmbilicalPatch() {
    super(
        Declaration.interop("umbilical")
            .since(ReleaseLine.V3_3)
            .upstream("MAPREDUCE-5189", "MAPREDUCE-7022"),
        onProtocol21(
            new Change(
                ENGINE + "Server$WritableRpcInvoker",
                "call(Server,String,Writable,long)",
                ServeOldTask.class)),
        onProtocol21(
            new Change(ENGINE + "Invoker", "invoke(Object,Method,Object[])", CallOldMaster.class)));
  }

  private static Change onProtocol21(Change change) {
    return change
        .in(ProcessType.CONTAINER)
        .when("mapred.AMFeedback")
        .assuming(
            ENGINE + "Invocation",
            "declaringClassProtocolName",
            "clientVersion",
            "methodName",
            "parameterClasses",
            "parameters");
  }

  static final class ServeOldTask {
    @Advice.OnMethodEnter
    static boolean enter(@Advice.Argument(2) Writable call) throws IOException {
      return UmbilicalTranslator.upgradeIfOld(call);
    }

    @Advice.OnMethodExit
    static void exit(@Advice.Enter boolean old, @Advice.Return(readOnly = false) Writable reply) {
      if (old) {
        reply = UmbilicalTranslator.downgradeReply(reply);
      }
    }
  }

  /** A task tries 21 first, so it pays nothing unless its ApplicationMaster refuses that. */
  static final class CallOldMaster {
    static Client.@Nullable ConnectionId oldMaster;

    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    @SuppressWarnings("ReferenceEquality") // The id of this very proxy.
    static boolean enter(
        @Advice.Argument(1) Method method,
        @Advice.FieldValue("remoteId") Client.ConnectionId peer) {
      return peer == oldMaster && UmbilicalTranslator.declares(method);
    }

    @Advice.OnMethodExit(onThrowable = RemoteException.class)
    static void exit(
        @Advice.Enter boolean known,
        @Advice.Argument(1) Method method,
        @Advice.Argument(2) Object[] arguments,
        @Advice.FieldValue("client") Client client,
        @Advice.FieldValue("remoteId") Client.ConnectionId peer,
        @Advice.FieldValue("fallbackToSimpleAuth") AtomicBoolean fallbackToSimpleAuth,
        @Advice.Return(readOnly = false) @Nullable Object result,
        @Advice.Thrown(readOnly = false) @Nullable Throwable failure)
        throws IOException {
      if (known || (failure != null && UmbilicalTranslator.isDemandedBy(failure))) {
        oldMaster = peer;
        failure = null;
        result = UmbilicalTranslator.call(method, arguments, client, peer, fallbackToSimpleAuth);
      }
    }
  }
}
