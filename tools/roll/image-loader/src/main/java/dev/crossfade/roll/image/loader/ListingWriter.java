package dev.crossfade.roll.image.loader;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.codec.binary.Hex;

/** Streams entries to a file, and takes their digest on the way. */
final class ListingWriter implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;

  private final MessageDigest digest;
  private final DataOutputStream out;
  private long entries;

  ListingWriter(Path file) throws IOException {
    digest = Fields.sha256();
    GZIPOutputStream compressed =
        new GZIPOutputStream(Files.newOutputStream(file), BUFFER_BYTES) {
          {
            def.setLevel(Deflater.BEST_SPEED);
          }
        };
    out =
        new DataOutputStream(
            new BufferedOutputStream(new DigestOutputStream(compressed, digest), BUFFER_BYTES));
  }

  void add(ListingEntry entry) throws IOException {
    entry.writeTo(out);
    entries++;
  }

  long entries() {
    return entries;
  }

  /** Only once, after the last entry. */
  String digest() throws IOException {
    out.flush();
    return Hex.encodeHexString(digest.digest());
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
