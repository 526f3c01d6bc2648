package dev.crossfade.selector;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Bounded reading, as Java 8 has no {@code readNBytes}. */
public final class Streams {
  private Streams() {}

  /** Reads to the end of the stream or to the limit, whichever comes first. */
  public static byte[] readUpTo(InputStream in, int limit) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    byte[] buffer = new byte[8192];
    int count;
    while ((count = in.read(buffer, 0, Math.min(buffer.length, limit - bytes.size()))) > 0) {
      bytes.write(buffer, 0, count);
    }
    return bytes.toByteArray();
  }
}
