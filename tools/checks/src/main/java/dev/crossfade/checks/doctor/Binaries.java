package dev.crossfade.checks.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Looks into programs and libraries without running them. */
final class Binaries {
  private Binaries() {}

  /** Whether the file holds this text, such as the name of a symbol. */
  static boolean mentions(Path file, String text) throws IOException {
    return Files.isRegularFile(file)
        && Files.isReadable(file)
        && new String(Files.readAllBytes(file), ISO_8859_1).contains(text);
  }
}
