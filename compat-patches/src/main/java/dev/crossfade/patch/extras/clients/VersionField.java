package dev.crossfade.patch.extras.clients;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import org.apache.hadoop.ipc.protobuf.IpcConnectionContextProtos.IpcConnectionContextProto;
import org.jspecify.annotations.Nullable;

/**
 * A client's version, as a field that Hadoop lacks in the message that opens a connection. Stock
 * servers skip it. It is handled as bytes, because Hadoop has had Protobuf in three packages.
 */
final class VersionField {
  /** Field 1999, a string: far from those that Hadoop may add. */
  private static final String TAG = "\372\174";

  private static final int MAX_LENGTH = 50;
  private static final int MAX_CONTEXT_BYTES = 4096;

  private VersionField() {}

  static IpcConnectionContextProto addTo(IpcConnectionContextProto context, String version)
      throws IOException {
    if (!isVersion(version)) {
      return context;
    }
    String bytes = bytesOf(context) + TAG + (char) version.length() + version;
    return IpcConnectionContextProto.parseFrom(bytes.getBytes(ISO_8859_1));
  }

  /** Null unless the field is there and holds a version. */
  static @Nullable String in(IpcConnectionContextProto context) {
    if (context.getSerializedSize() > MAX_CONTEXT_BYTES) {
      return null;
    }
    // Protobuf writes the fields that it does not know last.
    String bytes = bytesOf(context);
    int tag = bytes.lastIndexOf(TAG);
    int start = tag + TAG.length() + 1;
    if (tag < 0 || start > bytes.length() || start + bytes.charAt(start - 1) != bytes.length()) {
      return null;
    }
    String version = bytes.substring(start);
    return isVersion(version) ? version : null;
  }

  private static String bytesOf(IpcConnectionContextProto context) {
    return new String(context.toByteArray(), ISO_8859_1);
  }

  private static boolean isVersion(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > 'z' || !(Character.isLetterOrDigit(c) || "._+-".indexOf(c) >= 0)) {
        return false;
      }
    }
    return !text.isEmpty() && text.length() <= MAX_LENGTH && Character.isDigit(text.charAt(0));
  }
}
