package dev.crossfade.patch.formats.yarn;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.server.utils.YarnServerSecurityUtils;
import org.jspecify.annotations.Nullable;

/** Hadoop 3 also accepts a container's credentials as protobuf, which Hadoop 2 cannot recover. */
final class LaunchTokens {
  /** The format follows a magic number of four bytes. */
  private static final int FORMAT_AT = 4;

  private static final byte PROTOBUF = 1;

  private LaunchTokens() {}

  /** Returns whether they were in the new one. */
  static boolean toOldFormat(@Nullable ContainerLaunchContext context) throws IOException {
    ByteBuffer tokens = context == null ? null : context.getTokens();
    if (context == null
        || tokens == null
        || tokens.limit() <= FORMAT_AT
        || tokens.get(FORMAT_AT) != PROTOBUF) {
      return false;
    }
    Credentials credentials = YarnServerSecurityUtils.parseCredentials(context);
    DataOutputBuffer old = new DataOutputBuffer();
    credentials.writeTokenStorageToStream(old, Credentials.SerializedFormat.WRITABLE);
    context.setTokens(ByteBuffer.wrap(old.getData(), 0, old.getLength()));
    return true;
  }
}
