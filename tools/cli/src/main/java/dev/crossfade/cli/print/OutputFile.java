package dev.crossfade.cli.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** A file that a command replaces at once, so that whoever serves it never reads half of it. */
public final class OutputFile {
  private final Path file;

  /** Throws now if the file cannot be written, and not after the command's work. */
  public OutputFile(Path given) throws IOException {
    file = Files.isRegularFile(given) ? given.toRealPath() : given.toAbsolutePath();
    String name = Printable.quote(given.toString());
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new CrossfadeException(name + " is not a regular file");
    }
    Path directory = file.resolveSibling(".");
    if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
      throw new CrossfadeException(name + " is not in a directory that this user can write to");
    }
  }

  public void replaceWith(String text) throws IOException {
    // The JDK's temporary files are private, and this one must have the usual permissions.
    Path draft = file.resolveSibling(".crossfade-" + UUID.randomUUID());
    try {
      Files.write(draft, text.getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
