package dev.crossfade.roll.image;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes a loader's heap. A real NameNode may share the host, and must not be pushed out of it. */
final class Heap {
  private static final long BASE_BYTES = 256L << 20;

  /** A file with one block takes under 100 bytes in an image, and about 400 in the heap. */
  private static final int BYTES_PER_STORED_BYTE = 8;

  private static final Path MEMINFO = Paths.get("/proc/meminfo");
  private static final Pattern AVAILABLE = Pattern.compile("MemAvailable: +(\\d+) kB");

  private Heap() {}

  /** No larger, as Hadoop fills 3% of any heap with empty tables before it loads anything. */
  static long estimateFor(StorageCopy copy) {
    return BASE_BYTES + BYTES_PER_STORED_BYTE * copy.bytes();
  }

  /** Three quarters of what the host has free, or where it does not tell, a quarter of all. */
  static long spare() throws IOException {
    if (Files.exists(MEMINFO)) {
      Matcher available = AVAILABLE.matcher(String.join("\n", Files.readAllLines(MEMINFO)));
      if (available.find()) {
        return (Long.parseLong(available.group(1)) << 10) / 4 * 3;
      }
    }
    return Runtime.getRuntime().maxMemory();
  }
}
