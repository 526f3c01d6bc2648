package dev.crossfade.checks.jars;

import static java.util.Objects.requireNonNull;

import dev.crossfade.cluster.home.Directories;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** The file or directory that a command writes. A rename publishes it, so a failure leaves none. */
final class NewPath {
  private NewPath() {}

  /** Creates what the path names. */
  interface Writer<T> {
    T write(Path staged) throws IOException;
  }

  /**
   * Refuses a path that exists.
   *
   * @param source what is being copied
   */
  static <T> T write(Path source, Path out, Writer<T> writer) throws IOException {
    if (Files.exists(out, LinkOption.NOFOLLOW_LINKS)) {
      throw new CrossfadeException(
          Printable.quote(out.toString())
              + " exists. Choose a path for the copy that does not exist yet");
    }
    Path parent = requireNonNull(out.toAbsolutePath().getParent());
    if (!Files.isDirectory(parent)) {
      throw new CrossfadeException(Printable.quote(parent.toString()) + " is not a directory");
    }
    if (parent.toRealPath().startsWith(source.toRealPath())) {
      throw new CrossfadeException(
          "the copy cannot lie inside " + Printable.quote(source.toString()));
    }
    Path temporary = Files.createTempDirectory(parent.toRealPath(), ".crossfade-");
    try {
      Path staged = temporary.resolve("copy");
      T result = writer.write(staged);
      Files.move(staged, out);
      return result;
    } finally {
      Directories.delete(temporary);
    }
  }
}
