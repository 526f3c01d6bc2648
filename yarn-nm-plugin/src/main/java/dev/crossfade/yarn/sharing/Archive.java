package dev.crossfade.yarn.sharing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** An archive on disk that was whole when the node read it. A JVM can crash on one that is not. */
final class Archive {
  /** How often a node that launches containers reads it again. */
  static final Duration RECHECK = Duration.ofSeconds(30);

  private static final String CHECKSUM = "checksum";
  private static final int BUFFER_BYTES = 1 << 16;

  private final Path folder;
  private final Object lastChange;
  private final long readAt = System.nanoTime();

  private Archive(Path folder) throws IOException {
    this.folder = folder;
    this.lastChange = lastChangeIn(folder);
  }

  static void seal(Path folder) throws IOException {
    Files.write(folder.resolve(CHECKSUM), checksumIn(folder));
  }

  static @Nullable Archive ifWholeIn(Path folder) {
    try {
      Archive archive = new Archive(folder);
      return Files.exists(archive.front())
              && Arrays.equals(Files.readAllBytes(folder.resolve(CHECKSUM)), checksumIn(folder))
          ? archive
          : null;
    } catch (IOException missingOrDamaged) {
      return null;
    }
  }

  Path file() {
    return folder.resolve(Recipe.ARCHIVE);
  }

  Path front() {
    return folder.resolve(Recipe.FRONT);
  }

  /** If not, a JVM must check it for itself. */
  boolean wasJustFoundWhole() {
    try {
      return System.nanoTime() - readAt < 2 * RECHECK.toNanos()
          && lastChange.equals(lastChangeIn(folder));
    } catch (IOException gone) {
      return false;
    }
  }

  /** Unlike the time of modification, a writer cannot set this one back. */
  private static Object lastChangeIn(Path folder) throws IOException {
    return Files.getAttribute(folder.resolve(Recipe.ARCHIVE), "unix:ctime");
  }

  private static byte[] checksumIn(Path folder) throws IOException {
    CRC32 sum = new CRC32();
    try (InputStream in =
        new CheckedInputStream(Files.newInputStream(folder.resolve(Recipe.ARCHIVE)), sum)) {
      IOUtils.copyBytes(in, new IOUtils.NullOutputStream(), BUFFER_BYTES);
    }
    return Long.toString(sum.getValue()).getBytes(UTF_8);
  }
}
