package dev.crossfade.checks.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** An open jar. Nothing is inflated past the size that its directory states. */
final class Jar implements Closeable {
  /** The record at a zip file's end, with the longest comment and Java's room for padding. */
  private static final int MAX_END_BYTES = ZipFile.ENDHDR + 0xffff + 128;

  private static final int IN_ZIP64_RECORD = -1;

  /** As the user would find it: {@code job.jar} or {@code job.jar!lib/guava.jar}. */
  final String name;

  final Path file;
  private final ZipFile zip;

  Jar(String name, Path file) {
    this.name = name;
    this.file = file;
    try {
      if (isTruncated(file)) {
        throw new ZipException("it is truncated, inside or after a jar that it holds");
      }
      zip = new ZipFile(file.toFile(), ISO_8859_1);
    } catch (IOException e) {
      throw new CrossfadeException(
          Printable.quote(name) + " is not a readable jar: " + e.getMessage(), e);
    }
  }

  /**
   * Java finds a jar's directory from the file's end. In a truncated jar it may find that of a
   * nested jar, and then shows that jar's files. Such a directory is not where its record says.
   */
  private static boolean isTruncated(Path file) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      // A jar may have a script in front, which moves its directory too.
      if (!hasSignature(in, 0, ZipFile.LOCSIG)) {
        return false;
      }
      byte[] tail = new byte[(int) Math.min(in.length(), MAX_END_BYTES)];
      in.seek(in.length() - tail.length);
      in.readFully(tail);
      ByteBuffer bytes = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN);
      for (int end = tail.length - ZipFile.ENDHDR; end >= 0; end--) {
        if (bytes.getInt(end) == ZipFile.ENDSIG) {
          int directory = bytes.getInt(end + ZipFile.ENDOFF);
          return directory != IN_ZIP64_RECORD
              && !hasSignature(in, Integer.toUnsignedLong(directory), ZipFile.CENSIG);
        }
      }
      return false;
    }
  }

  private static boolean hasSignature(RandomAccessFile in, long offset, long signature)
      throws IOException {
    in.seek(offset);
    return offset + Integer.BYTES <= in.length() && Integer.reverseBytes(in.readInt()) == signature;
  }

  Iterable<? extends ZipEntry> entries() {
    return Collections.list(zip.entries());
  }

  @Nullable ZipEntry find(String file) {
    return zip.getEntry(file);
  }

  int size() {
    return zip.size();
  }

  byte[] read(ZipEntry entry) {
    byte[] bytes = new byte[Math.toIntExact(entry.getSize())];
    try (CheckedInputStream in = open(entry)) {
      new DataInputStream(in).readFully(bytes);
      verify(in, entry);
      return bytes;
    } catch (IOException e) {
      throw damaged(entry, e);
    }
  }

  void copy(ZipEntry entry, Path to) throws IOException {
    try (CheckedInputStream in = open(entry);
        FileChannel out = FileChannel.open(to, StandardOpenOption.WRITE)) {
      out.transferFrom(Channels.newChannel(in), 0, entry.getSize());
      verify(in, entry);
    } catch (ZipException | EOFException e) {
      throw damaged(entry, e);
    }
  }

  private CheckedInputStream open(ZipEntry entry) throws IOException {
    return new CheckedInputStream(zip.getInputStream(entry), new CRC32());
  }

  private static void verify(CheckedInputStream in, ZipEntry entry) throws ZipException {
    if (in.getChecksum().getValue() != entry.getCrc()) {
      throw new ZipException("its checksum is wrong");
    }
  }

  /** The files that its manifest adds to a class path. They need not exist. */
  List<Path> manifestClassPath() {
    ZipEntry manifest = zip.getEntry(JarFile.MANIFEST_NAME);
    if (manifest == null || manifest.getSize() > ClassPath.MAX_ENTRY_BYTES) {
      return Collections.emptyList();
    }
    try (InputStream in = new ByteArrayInputStream(read(manifest))) {
      String urls = new Manifest(in).getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      return Settings.split(urls == null ? "" : urls, " ").stream()
          .map(file.toUri()::resolve)
          .filter(url -> "file".equals(url.getScheme()))
          .map(Paths::get)
          .collect(toList());
    } catch (IOException | IllegalArgumentException malformed) {
      // Hadoop unpacks a job's jar, and so runs one whose manifest is of no use to a JVM.
      return Collections.emptyList();
    }
  }

  private CrossfadeException damaged(ZipEntry entry, IOException cause) {
    return new CrossfadeException(locationOf(entry) + " is damaged: " + cause, cause);
  }

  String locationOf(ZipEntry entry) {
    return Printable.line(name + "!" + entry.getName());
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
