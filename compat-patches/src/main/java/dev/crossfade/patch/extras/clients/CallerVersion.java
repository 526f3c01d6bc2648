package dev.crossfade.patch.extras.clients;

import java.lang.reflect.Field;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.ipc.protobuf.IpcConnectionContextProtos.IpcConnectionContextProto;
import org.jspecify.annotations.Nullable;

/**
 * The version behind the call that this thread serves. A connection keeps it in place of its
 * opening message, which Hadoop does not read again once it has authorized the connection. So there
 * is no table to lock or to clean.
 */
final class CallerVersion {
  private static final String UNKNOWN = "unknown";

  private static @Nullable Field connectionOfCall;
  private static @Nullable Field contextOfConnection;
  private static @Nullable IpcConnectionContextProto hadoop3;

  private CallerVersion() {}

  /** What a connection that opened with this message is to keep. */
  static IpcConnectionContextProto keptFor(IpcConnectionContextProto opening) {
    String version = VersionField.in(opening);
    return holding(version == null ? UNKNOWN : version);
  }

  private static IpcConnectionContextProto holding(String version) {
    return IpcConnectionContextProto.newBuilder().setProtocol(version).build();
  }

  static String current() {
    try {
      Object connection = connection();
      return connection == null ? UNKNOWN : versionOf(connection);
    } catch (ReflectiveOperationException e) {
      return UNKNOWN;
    }
  }

  /** From now on the connection counts as Hadoop 3's, unless it has named its version. */
  static void provenHadoop3() throws ReflectiveOperationException {
    Object connection = connection();
    if (connection != null && versionOf(connection).equals(UNKNOWN)) {
      if (hadoop3 == null) {
        hadoop3 = holding("3.x");
      }
      contextField().set(connection, hadoop3);
    }
  }

  private static String versionOf(Object connection) throws ReflectiveOperationException {
    return ((IpcConnectionContextProto) contextField().get(connection)).getProtocol();
  }

  /** Null for a call over HTTP. */
  private static @Nullable Object connection() throws ReflectiveOperationException {
    Field field = connectionOfCall;
    if (field == null) {
      field = callClass().getDeclaredField("connection");
      field.setAccessible(true);
      connectionOfCall = field;
    }
    Object call = Server.getCurCall().get();
    return field.getDeclaringClass().isInstance(call) ? field.get(call) : null;
  }

  private static Class<?> callClass() {
    try {
      return Class.forName("org.apache.hadoop.ipc.Server$RpcCall");
    } catch (ClassNotFoundException hadoop27) {
      return Server.Call.class;
    }
  }

  private static Field contextField() throws NoSuchFieldException {
    Field field = contextOfConnection;
    if (field == null) {
      field = Server.Connection.class.getDeclaredField("connectionContext");
      field.setAccessible(true);
      contextOfConnection = field;
    }
    return field;
  }
}
