package dev.crossfade.jobs.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/**
 * One thread's count of audit lines, whose fields have tabs between them: {@code TIME ...
 * allowed=true, ugi=, ip=, cmd=, src=, dst=, perm=, ..., version=}. Only the last field counts as
 * the version, since a stock NameNode writes a client's text into the others as it comes.
 */
final class LineCounter {
  private static final String UGI = "\tugi=";
  private static final String IP = "\tip=";
  private static final String CMD = "\tcmd=";
  private static final String PERM = "\tperm=";
  private static final String VERSION = "\tversion=";
  private static final int MAX_FIELD = 1024;

  /** A chunk is decoded in slices of whole lines, so that it is not held twice. */
  private static final int SLICE_BYTES = 32 << 10;

  private final ByteBuffer chunk = ByteBuffer.allocate(AuditLog.CHUNK_BYTES);
  private final Timestamps timestamps = new Timestamps();
  private final Tally tally;
  private final long earliest;
  private long unversioned;

  LineCounter(Tally tally, long earliest) {
    this.tally = tally;
    this.earliest = earliest;
  }

  /** Counts the log's next chunk, if it has one. */
  boolean countSomeOf(AuditLog log) {
    int length = log.read(chunk);
    byte[] bytes = chunk.array();
    int start = 0;
    while (start < length) {
      int end = Math.min(start + SLICE_BYTES, length);
      while (bytes[end - 1] != '\n') {
        end++;
      }
      countLines(new String(bytes, start, end - start, UTF_8), log);
      start = end;
    }
    return length > 0;
  }

  private void countLines(String slice, AuditLog log) {
    // Few logs have one, and indexOf searches faster than replace.
    String text = slice.indexOf('\r') < 0 ? slice : slice.replace('\r', '\n');
    long readable = 0;
    long unreadable = 0;
    unversioned = 0;
    int start = 0;
    while (start < text.length()) {
      int newline = text.indexOf('\n', start);
      String line = lineIn(text, start, newline);
      if (countCall(line)) {
        readable++;
      } else if (!line.isEmpty()) {
        unreadable++;
      }
      start = newline + 1;
    }
    log.readableLines.add(readable);
    log.unreadableLines.add(unreadable);
    log.callsWithoutVersionField.add(unversioned);
  }

  /** Rotation by truncating leaves zeros in front of a line, and an editor blanks behind it. */
  private static String lineIn(String text, int from, int to) {
    int start = from;
    while (start < to && text.charAt(start) == 0) {
      start++;
    }
    int end = to;
    while (end > start && text.charAt(end - 1) <= ' ') {
      end--;
    }
    return text.substring(start, end);
  }

  private boolean countCall(String line) {
    int ugi = line.indexOf(UGI);
    int ip = line.indexOf('\t', ugi + 1);
    int cmd = line.indexOf('\t', ip + 1);
    if (ugi < 0
        || !line.startsWith(IP, ip)
        || !line.startsWith(CMD, cmd)
        || cmd - ugi > MAX_FIELD) {
      return false;
    }
    int last = line.lastIndexOf('\t');
    boolean versioned = line.startsWith(VERSION, last) && line.length() - last <= MAX_FIELD;
    // A line that ends before the permission was cut short, and has lost its version.
    if (!versioned && line.indexOf(PERM, cmd) < 0) {
      return false;
    }
    long time = timestamps.in(line, ugi);
    if (time >= earliest || time == Timestamps.NONE) {
      boolean counted =
          tally.add(
              versioned ? line.substring(last + VERSION.length()) : "",
              line.substring(ugi + UGI.length(), ip),
              line.substring(ip + IP.length(), cmd),
              time);
      unversioned += counted && !versioned ? 1 : 0;
    }
    return true;
  }
}
