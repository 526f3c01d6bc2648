package dev.crossfade.yarn.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.hadoop.io.IOUtils;

/**
 * A file or directory that the node made for containers, and has found intact. A record beside it
 * names the inputs that it was made from, and holds its checksum. It keeps its name when it is made
 * again, so a running container that starts another JVM finds the current one.
 */
public final class DerivedFile {
  /** How often a file in use is read again, for damage that leaves no trace in its status. */
  public static final Duration RECHECK = Duration.ofSeconds(30);

  private static final int BUFFER_BYTES = 1 << 16;

  /** Fills a directory. */
  public interface DirectoryWriter {
    /** Returns what to remember with it. */
    String writeTo(Path emptyDirectory) throws IOException;
  }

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
    try {
      FileVersions version = versionOf(file);
      Optional<String> record = LocalRecord.read(recordOf(file));
      if (!record.filter(text -> text.startsWith(inputs + " ")).isPresent()
          || !Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ)) {
        return Optional.empty();
      }
      String head = headOf(inputs, checksumOf(file));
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
    LocalRecord.write(
        recordOf(file), headOf(inputs, checksumOf(new ByteArrayInputStream(content))) + note);
    return find(file, inputs)
        .orElseThrow(() -> new IOException(file + " does not hold what was just written"));
  }

  /** Writes the directory, unless it is there and intact. */
  public static DerivedFile ensureDirectory(Path directory, String inputs, DirectoryWriter writer)
      throws IOException {
    Optional<DerivedFile> present = find(directory, inputs);
    return present.isPresent()
        ? present.get()
        : record(directory, inputs, FileTrees.replace(directory, writer));
  }

  /** Records a file that another program has just written. */
  public static DerivedFile recordChecksum(Path file, String inputs) throws IOException {
    return record(file, inputs, "");
  }

  private static DerivedFile record(Path file, String inputs, String note) throws IOException {
    FileVersions version = versionOf(file);
    LocalRecord.write(recordOf(file), headOf(inputs, checksumOf(file)) + note);
    return new DerivedFile(file, inputs, version, note);
  }

  public static void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
    Files.deleteIfExists(recordOf(file));
  }

  private static Path recordOf(Path file) {
    return file.resolveSibling(file.getFileName() + ".checksum");
  }

  private static String headOf(String inputs, long checksum) {
    return inputs + " " + checksum + "\n";
  }

  /** A link that changes also changes its directory, and what it leads to is an input. */
  private static FileVersions versionOf(Path file) throws IOException {
    if (!Files.isDirectory(file)) {
      return FileVersions.of(file);
    }
    List<Path> files = FileTrees.filesIn(file);
    files.removeIf(Files::isSymbolicLink);
    return FileVersions.of(files);
  }

  private static long checksumOf(Path file) throws IOException {
    if (!Files.isDirectory(file)) {
      return checksumOf(Files.newInputStream(file));
    }
    StringBuilder listing = new StringBuilder();
    for (Path part : FileTrees.filesIn(file)) {
      listing.append(part).append(' ');
      if (Files.isSymbolicLink(part)) {
        listing.append(Files.readSymbolicLink(part));
      } else {
        listing.append(Files.getAttribute(part, "unix:mode")).append(' ');
        listing.append(Files.isDirectory(part) ? 0 : checksumOf(part));
      }
    }
    return checksumOf(new ByteArrayInputStream(listing.toString().getBytes(UTF_8)));
  }

  private static long checksumOf(InputStream content) throws IOException {
    CRC32 sum = new CRC32();
    try (InputStream in = new CheckedInputStream(content, sum)) {
      IOUtils.copyBytes(in, new IOUtils.NullOutputStream(), BUFFER_BYTES);
    }
    return sum.getValue();
  }

  public Optional<DerivedFile> readAgain() {
    return find(path, inputs);
  }

  /** Whether it is still the file that was read. Takes one {@code stat} for each file in it. */
  public boolean isUnchanged() {
    return version.areCurrent();
  }

  public boolean wasReadWithin(Duration time) {
    return System.nanoTime() - readAt < time.toNanos();
  }
}
