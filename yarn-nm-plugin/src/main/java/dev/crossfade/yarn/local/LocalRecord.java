package dev.crossfade.yarn.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.apache.hadoop.io.MD5Hash;

/** A small text on a local disk, behind a line with its format and checksum. */
public final class LocalRecord {
  private LocalRecord() {}

  /** Empty if the file is missing, damaged or in another format. */
  public static Optional<String> read(Path file) {
    try {
      String stored = new String(Files.readAllBytes(file), UTF_8);
      String text = stored.substring(stored.indexOf('\n') + 1);
      return stored.equals(storedForm(text)) ? Optional.of(text) : Optional.empty();
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  public static void write(Path file, String text) throws IOException {
    replace(file, storedForm(text).getBytes(UTF_8));
  }

  private static String storedForm(String text) {
    return "v1 " + MD5Hash.digest(text) + "\n" + text;
  }

  /** By a rename, so that a process keeps the file that it has open, and none sees a part. */
  static void replace(Path file, byte[] content) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    try {
      Files.write(draft, content);
      Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
