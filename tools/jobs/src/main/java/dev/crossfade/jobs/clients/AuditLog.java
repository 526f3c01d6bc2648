package dev.crossfade.jobs.clients;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Streams;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** One log, which several threads take in chunks of whole lines. It is open only meanwhile. */
final class AuditLog {
  /** Also the longest line. */
  static final int CHUNK_BYTES = 1 << 20;

  static final String STDIN = "-";

  private static final String GZIP = "\037\213";
  private static final Pattern OTHER_FORMAT =
      Pattern.compile("BZh\\d|\3757zX|\\(\265/\375|PK\3\4|\4\"M\30|\377\376|\376\377");

  final String name;
  final LongAdder readableLines = new LongAdder();
  final LongAdder unreadableLines = new LongAdder();
  final LongAdder callsWithoutVersionField = new LongAdder();

  private @Nullable ReadableByteChannel channel;
  private byte[] rest = new byte[0];
  private boolean inLongLine;
  private boolean ended;

  AuditLog(String name) {
    this.name = name;
  }

  /** Fills the chunk from its start with lines that end in a newline. Returns 0 at the end. */
  synchronized int read(ByteBuffer chunk) {
    try {
      int length = 0;
      while (length == 0 && !ended) {
        length = fill(chunk);
      }
      return length;
    } catch (IOException e) {
      ended = true;
      throw new CrossfadeException("cannot read " + this + ": " + e.getMessage(), e);
    }
  }

  private int fill(ByteBuffer chunk) throws IOException {
    if (channel == null) {
      channel = open();
    }
    chunk.clear().limit(CHUNK_BYTES);
    chunk.put(rest);
    ended = !readFully(channel, chunk);
    if (ended) {
      channel.close();
      // Its buffers would add up over thousands of logs.
      channel = null;
      chunk.put((byte) '\n');
    }
    int filled = chunk.position();
    int length = filled;
    while (length > 0 && chunk.get(length - 1) != '\n') {
      length--;
    }
    rest = new byte[length == 0 ? 0 : filled - length];
    chunk.position(length);
    chunk.get(rest).clear();
    skipLongLine(chunk, length);
    return length;
  }

  /** Counts a line that no chunk holds, and blanks its end. */
  private void skipLongLine(ByteBuffer chunk, int length) {
    if (length == 0 && !inLongLine) {
      unreadableLines.increment();
    }
    for (int i = 0; inLongLine && i < length && chunk.get(i) != '\n'; i++) {
      chunk.put(i, (byte) 0);
    }
    inLongLine = length == 0;
  }

  @SuppressWarnings("resource") // Closed with the channel.
  private ReadableByteChannel open() throws IOException {
    FileInputStream file =
        name.equals(STDIN) ? new FileInputStream(FileDescriptor.in) : new FileInputStream(name);
    byte[] head = Streams.readUpTo(file, 4);
    String magic = new String(head, ISO_8859_1);
    if (OTHER_FORMAT.matcher(magic).lookingAt()) {
      file.close();
      throw new IOException(
          "it is neither UTF-8 nor gzip. Unpack or convert it, and pipe it to 'crossfade clients"
              + " -'");
    }
    if (!magic.startsWith(GZIP)) {
      rest = head;
      return file.getChannel();
    }
    InputStream packed =
        new SequenceInputStream(new ByteArrayInputStream(head), file) {
          // With 0, gzip would take the end of one member in a slow pipe for the end of all.
          @Override
          public int available() {
            return 1;
          }
        };
    return Channels.newChannel(new GZIPInputStream(packed, 1 << 16));
  }

  private static boolean readFully(ReadableByteChannel from, ByteBuffer to) throws IOException {
    while (to.hasRemaining()) {
      if (from.read(to) < 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public String toString() {
    return name.equals(STDIN) ? "standard input" : Printable.quote(name);
  }
}
