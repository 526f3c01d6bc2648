package dev.crossfade.it.environment;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Archives that Hadoop 2 unpacks, in forms that real tools write. */
final class OddArchives {
  private OddArchives() {}

  /** Each entry holds its own name. */
  static byte[] zip(String... names) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      for (String name : names) {
        out.putNextEntry(new ZipEntry(name));
        out.write(("Name: " + name + "\n").getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  static byte[] jar() throws IOException {
    return zip("META-INF/MANIFEST.MF", "lib/a.txt");
  }

  /** As a PEX file or an executable jar. */
  static byte[] behindAScript(byte[] zip) {
    return join("#!/bin/sh\nexit\n".getBytes(UTF_8), zip);
  }

  /** As a Python environment, whose {@code lib64} is a link to the directory itself. */
  static byte[] tarWithALoop(Path scratch) throws IOException {
    Path content = Files.createTempDirectory(scratch, "venv");
    Files.createFile(content.resolve("a.txt"));
    Files.createSymbolicLink(content.resolve("lib64"), Path.of("."));
    Process tar = new ProcessBuilder("tar", "-c", "-C", content.toString(), ".").start();
    return tar.getInputStream().readAllBytes();
  }

  static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }

  static byte[] join(byte[] first, byte[] second) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(first);
    bytes.writeBytes(second);
    return bytes.toByteArray();
  }
}
