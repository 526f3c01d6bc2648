package dev.crossfade.it.support;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A benchmark's file in {@code target/benchmarks}. It keeps what was measured before a failure. */
public final class Figures {
  private final Path file;

  public Figures(String name) {
    try {
      file = Files.createDirectories(Path.of("target/benchmarks")).resolve(name + ".txt");
      Files.writeString(file, "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void add(Object result) throws IOException {
    Files.writeString(file, result.toString().stripTrailing() + "\n", APPEND);
  }
}
