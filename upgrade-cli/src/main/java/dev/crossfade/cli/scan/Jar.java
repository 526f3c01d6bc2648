package dev.crossfade.cli.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** An open jar. Nothing is inflated past the size that its directory states. */
final class Jar implements Closeable {
  /** As the user would find it: {@code job.jar} or {@code job.jar!lib/guava.jar}. */
  final String name;

  final Path file;
  private final ZipFile zip;

  Jar(String name, Path file) {
    this.name = name;
    this.file = file;
    try {
      zip = new ZipFile(file.toFile(), ISO_8859_1);
    } catch (IOException e) {
      throw new CrossfadeException(
          Printable.quote(name) + " is not a readable jar: " + e.getMessage(), e);
    }
  }

  Iterable<? extends ZipEntry> entries() {
    return Collections.list(zip.entries());
  }

  int size() {
    return zip.size();
  }

  byte[] read(ZipEntry entry) {
    byte[] bytes = new byte[Math.toIntExact(entry.getSize())];
    try (DataInputStream in = new DataInputStream(zip.getInputStream(entry))) {
      in.readFully(bytes);
      return bytes;
    } catch (IOException e) {
      throw damaged(entry, e);
    }
  }

  void copy(ZipEntry entry, Path to) throws IOException {
    try (InputStream in = zip.getInputStream(entry);
        FileChannel out = FileChannel.open(to, StandardOpenOption.WRITE)) {
      out.transferFrom(Channels.newChannel(in), 0, entry.getSize());
    } catch (ZipException | EOFException e) {
      throw damaged(entry, e);
    }
  }

  private CrossfadeException damaged(ZipEntry entry, IOException cause) {
    return new CrossfadeException(placeOf(entry) + " is damaged: " + cause, cause);
  }

  String placeOf(ZipEntry entry) {
    return Printable.line(name + "!" + entry.getName());
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
