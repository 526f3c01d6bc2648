package dev.crossfade.sandbox.jobs;

import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.apache.hadoop.util.VersionInfo;

/**
 * Writes and reads HDFS until a local file appears, and then reads back all that was acknowledged.
 * It never repeats a call. Its last line is the result, and it exits with 0 only if that is clean.
 */
public final class SteadyClient {
  public static final String READY = "The steady client has begun";

  private static final Path DIRECTORY = new Path("/rehearsal/steady");
  private static final Path SINGLE = new Path(DIRECTORY, "one-replica");
  private static final int BYTES = 10_000;
  private static final long PAUSE_MILLIS = 300;

  private final FileSystem files;
  private final Random random = new Random(1);
  private final List<Integer> written = new ArrayList<>();
  private int logs;
  private long logged;
  private int calls;
  private int failures;
  private long longestNanos;

  private SteadyClient() throws IOException {
    files = FileSystem.get(new Configuration());
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    System.exit(new SteadyClient().run(new File(arguments[0])) ? 0 : 1);
  }

  private boolean run(File stop) throws IOException, InterruptedException {
    write(SINGLE, -1, (short) 1);
    FSDataOutputStream log = files.create(logOf(logs++));
    System.out.println(READY);
    for (int round = 0; !stop.exists(); round++) {
      int number = round;
      call(
          () -> {
            write(pathOf(number), number, files.getDefaultReplication(DIRECTORY));
            written.add(number);
          });
      FSDataOutputStream current = log;
      call(() -> append(current));
      if (hasLostADataNode(current)) {
        // As HBase does. A roll does not stop the last node of a pipeline.
        call(current::close);
        log = files.create(logOf(logs++));
      }
      call(() -> read(SINGLE, -1));
      if (!written.isEmpty()) {
        int earlier = written.get(random.nextInt(written.size()));
        call(() -> read(pathOf(earlier), earlier));
      }
      Thread.sleep(PAUSE_MILLIS);
    }
    call(log::close);
    long lost = logged - recordsInLog();
    for (int number : written) {
      lost += succeeds(() -> read(pathOf(number), number)) ? 0 : 1;
    }
    System.out.printf(
        Locale.ROOT,
        "%d of %d calls of a %s client failed, and %d of %d writes were lost. The longest took %.1f"
            + " s.%n",
        failures,
        calls,
        VersionInfo.getVersion(),
        lost,
        logged + written.size(),
        longestNanos / 1e9);
    return failures == 0 && lost == 0;
  }

  private void append(FSDataOutputStream log) throws IOException {
    log.writeLong(logged);
    log.hflush();
    logged++;
  }

  private boolean hasLostADataNode(FSDataOutputStream log) {
    try {
      return ((HdfsDataOutputStream) log).getCurrentBlockReplication()
          < files.getDefaultReplication(DIRECTORY);
    } catch (IOException broken) {
      // Each further write fails, and is counted.
      return false;
    }
  }

  private long recordsInLog() throws IOException {
    long found = 0;
    for (int log = 0; log < logs; log++) {
      try (FSDataInputStream in = files.open(logOf(log))) {
        while (found < logged && in.readLong() == found) {
          found++;
        }
      } catch (EOFException end) {
        System.err.println(logOf(log) + " ends after " + found + " of " + logged + " records");
      }
    }
    return found;
  }

  private static Path logOf(int number) {
    return new Path(DIRECTORY, "log-" + number);
  }

  private static Path pathOf(int number) {
    return new Path(DIRECTORY, "file-" + number);
  }

  private void write(Path file, int seed, short replication) throws IOException {
    try (OutputStream out = files.create(file, replication)) {
      out.write(bytesOf(seed));
    }
  }

  private void read(Path file, int seed) throws IOException {
    byte[] found = new byte[BYTES];
    try (FSDataInputStream in = files.open(file)) {
      in.readFully(found);
    }
    if (!Arrays.equals(found, bytesOf(seed))) {
      throw new IOException(file + " has other bytes than were written");
    }
  }

  private static byte[] bytesOf(int seed) {
    byte[] bytes = new byte[BYTES];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  private interface Call {
    void make() throws IOException;
  }

  private void call(Call call) {
    long start = System.nanoTime();
    calls++;
    failures += succeeds(call) ? 0 : 1;
    longestNanos = Math.max(longestNanos, System.nanoTime() - start);
  }

  private static boolean succeeds(Call call) {
    try {
      call.make();
      return true;
    } catch (IOException e) {
      System.err.println("A call failed at " + Instant.now());
      e.printStackTrace();
      return false;
    }
  }
}
