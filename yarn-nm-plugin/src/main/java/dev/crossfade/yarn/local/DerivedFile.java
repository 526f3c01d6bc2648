package dev.crossfade.yarn.local;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.hadoop.io.IOUtils;

/**
 * A file that the node made for containers, and has found intact. A record beside it names the
 * inputs that it was made from, and holds its checksum. The file keeps its name when it is made
 * again, so a running container that starts another JVM finds the current one.
 */
public final class DerivedFile {
  /** How often a file in use is read again, for damage that leaves no trace in its status. */
  public static final Duration RECHECK = Duration.ofSeconds(30);

  private static final int BUFFER_BYTES = 1 << 16;

  public final Path path;
  private final String inputs;
  private final FileVersions version;
  public final String note;
  private final long readAt = System.nanoTime();

  private DerivedFile(Path path, String inputs, FileVersions version, String note) {
    this.path = path;
    this.inputs = inputs;
    this.version = version;
    this.note = note;
  }

  /**
   * Reads the file. Empty unless it was made from these inputs, is intact, and jobs may read it.
   */
  public static Optional<DerivedFile> find(Path file, String inputs) {
    FileVersions version = FileVersions.of(file);
    try {
      Optional<String> record = LocalRecord.read(recordOf(file));
      if (!record.filter(text -> text.startsWith(inputs + " ")).isPresent()
          || !Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ)) {
        return Optional.empty();
      }
      String head = headOf(inputs, Files.newInputStream(file));
      return record
          .filter(text -> text.startsWith(head))
          .map(text -> new DerivedFile(file, inputs, version, text.substring(head.length())));
    } catch (IOException missingOrDamaged) {
      return Optional.empty();
    }
  }

  /**
   * Writes the file, unless it is there and intact.
   *
   * @param note what to remember with it
   */
  public static DerivedFile ensure(Path file, String inputs, byte[] content, String note)
      throws IOException {
    Optional<DerivedFile> present = find(file, inputs);
    if (present.isPresent()) {
      return present.get();
    }
    LocalRecord.replace(file, content);
    LocalRecord.write(recordOf(file), headOf(inputs, new ByteArrayInputStream(content)) + note);
    return find(file, inputs)
        .orElseThrow(() -> new IOException(file + " does not hold what was just written"));
  }

  /** Records a file that another program has just written. */
  public static DerivedFile recordChecksum(Path file, String inputs) throws IOException {
    FileVersions version = FileVersions.of(file);
    LocalRecord.write(recordOf(file), headOf(inputs, Files.newInputStream(file)));
    return new DerivedFile(file, inputs, version, "");
  }

  public static void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
    Files.deleteIfExists(recordOf(file));
  }

  private static Path recordOf(Path file) {
    return file.resolveSibling(file.getFileName() + ".checksum");
  }

  private static String headOf(String inputs, InputStream content) throws IOException {
    CRC32 sum = new CRC32();
    try (InputStream in = new CheckedInputStream(content, sum)) {
      IOUtils.copyBytes(in, new IOUtils.NullOutputStream(), BUFFER_BYTES);
    }
    return inputs + " " + sum.getValue() + "\n";
  }

  public Optional<DerivedFile> readAgain() {
    return find(path, inputs);
  }

  /** Whether it is still the file that was read. Takes one {@code stat}. */
  public boolean isUnchanged() {
    return version.areCurrent();
  }

  public boolean wasReadWithin(Duration time) {
    return System.nanoTime() - readAt < time.toNanos();
  }
}
