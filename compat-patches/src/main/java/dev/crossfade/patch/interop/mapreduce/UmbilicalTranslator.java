package dev.crossfade.patch.interop.mapreduce;

import static dev.crossfade.patch.common.PrivateMembers.fieldOf;

import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.ipc.Client;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.mapred.AMFeedback;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskStatus;
import org.jspecify.annotations.Nullable;

/** Translates the calls of the task umbilical between its versions 19 and 21. */
final class UmbilicalTranslator {
  private static final String UMBILICAL = "org.apache.hadoop.mapred.TaskUmbilicalProtocol";
  private static final long OLD = 19;
  private static final long NEW = 21;

  private UmbilicalTranslator() {}

  static boolean declares(Method method) {
    return method.getDeclaringClass().getName().equals(UMBILICAL);
  }

  static boolean isDemandedBy(Throwable refusal) {
    return String.valueOf(refusal.getMessage())
        .contains(UMBILICAL + " version mismatch. (client = " + NEW + ", server = " + OLD + ")");
  }

  /** Turns an old task's call into the same call of version 21. */
  static boolean upgradeIfOld(Writable call) throws IOException {
    if ((Long) fieldOf(call, "clientVersion") != OLD
        || !fieldOf(call, "declaringClassProtocolName").equals(UMBILICAL)) {
      return false;
    }
    set(call, "clientVersion", NEW);
    Object[] arguments = (Object[]) fieldOf(call, "parameters");
    translateStatus(arguments, false);
    String method = (String) fieldOf(call, "methodName");
    if (method.equals("ping")) {
      rewrite(
          call,
          "statusUpdate",
          new Class<?>[] {TaskAttemptID.class, TaskStatus.class},
          new Object[] {arguments[0], null});
    } else if (method.equals("fatalError")) {
      rewrite(
          call,
          method,
          new Class<?>[] {TaskAttemptID.class, String.class, boolean.class},
          new Object[] {arguments[0], arguments[1], false});
    }
    return true;
  }

  /** An old task cannot be asked to yield, so it runs on until YARN takes its container. */
  static Writable downgradeReply(Writable reply) {
    Object value = ((ObjectWritable) reply).get();
    return value instanceof AMFeedback
        ? new ObjectWritable(boolean.class, ((AMFeedback) value).getTaskFound())
        : reply;
  }

  /** Makes a call of version 21 on an old ApplicationMaster. */
  static @Nullable Object call(
      Method method,
      Object[] given,
      Client client,
      Client.ConnectionId master,
      AtomicBoolean fallbackToSimpleAuth)
      throws IOException {
    String name = method.getName();
    if (name.endsWith("CheckpointID")) {
      // As under Hadoop 3's default policy, checkpoints are not kept.
      return null;
    }
    Object[] arguments = given.clone();
    translateStatus(arguments, true);
    Writable call = newCall(method, arguments);
    set(call, "clientVersion", OLD);
    if (name.equals("statusUpdate") && arguments[1] == null) {
      rewrite(call, "ping", new Class<?>[] {TaskAttemptID.class}, Arrays.copyOf(arguments, 1));
    } else if (name.equals("fatalError")) {
      rewrite(
          call, name, Arrays.copyOf(method.getParameterTypes(), 2), Arrays.copyOf(arguments, 2));
    }
    Writable reply = client.call(RPC.RpcKind.RPC_WRITABLE, call, master, fallbackToSimpleAuth);
    Object value = ((ObjectWritable) reply).get();
    if (!name.equals("statusUpdate")) {
      return value;
    }
    AMFeedback feedback = new AMFeedback();
    feedback.setTaskFound((Boolean) value);
    return feedback;
  }

  private static void translateStatus(Object[] arguments, boolean toOld) {
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof TaskStatus) {
        TaskStatus status = (TaskStatus) ((TaskStatus) arguments[i]).clone();
        status.setCounters(CounterNumbers.translate(status.getCounters(), toOld));
        status.setIncludeAllCounters(status.getIncludeAllCounters());
        if (status.getRunState() == TaskStatus.State.PREEMPTED) {
          status.setRunState(TaskStatus.State.KILLED);
        }
        arguments[i] = status;
      }
    }
  }

  private static void rewrite(Writable call, String method, Class<?>[] types, Object[] arguments)
      throws IOException {
    set(call, "methodName", method);
    set(call, "parameterClasses", types);
    set(call, "parameters", arguments);
  }

  private static Writable newCall(Method method, Object[] arguments) throws IOException {
    try {
      Constructor<?> constructor =
          Class.forName("org.apache.hadoop.ipc.WritableRpcEngine$Invocation")
              .getConstructor(Method.class, Object[].class);
      constructor.setAccessible(true);
      return (Writable) constructor.newInstance(method, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  private static void set(Writable call, String name, Object value) throws IOException {
    PrivateMembers.write(call.getClass(), call, name, value);
  }
}
