package dev.crossfade.jobs.history;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.crossfade.selector.CrossfadeException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file, made at the first write. Only this user can open it, and it loses its name at
 * once, so that nothing stays behind even after {@code kill -9}.
 */
final class SpillFile implements Closeable {
  private @Nullable FileChannel channel;
  private long size;

  /** Returns where the bytes are. */
  synchronized long append(byte[] bytes, int length) {
    try {
      ByteBuffer rest = ByteBuffer.wrap(bytes, 0, length);
      while (rest.hasRemaining()) {
        channel().write(rest);
      }
    } catch (IOException e) {
      throw new CrossfadeException(
          String.format(
              "there are too many records to sum in memory, and a temporary file in %s failed (%s)."
                  + " Name another directory with CROSSFADE_OPTS=-Djava.io.tmpdir=DIR",
              System.getProperty("java.io.tmpdir"), e),
          e);
    }
    size += length;
    return size - length;
  }

  byte[] read(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    ByteBuffer rest = ByteBuffer.wrap(bytes);
    while (rest.hasRemaining()) {
      if (channel().read(rest, position + rest.position()) < 0) {
        throw new EOFException("a temporary file is shorter than what was written to it");
      }
    }
    return bytes;
  }

  private synchronized FileChannel channel() throws IOException {
    if (channel == null) {
      channel =
          FileChannel.open(Files.createTempFile("crossfade-", ""), READ, WRITE, DELETE_ON_CLOSE);
    }
    return channel;
  }

  @Override
  public synchronized void close() throws IOException {
    if (channel != null) {
      channel.close();
    }
  }
}
