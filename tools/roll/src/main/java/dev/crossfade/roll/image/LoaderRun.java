package dev.crossfade.roll.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.crossfade.roll.image.loader.LoaderFiles;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** One JVM that loads a copy, in a directory of its own. */
final class LoaderRun {
  /** The JVM's, under {@code -XX:+ExitOnOutOfMemoryError}. */
  private static final int OUT_OF_HEAP = 3;

  /** Hadoop 2.8 and later exit so when they find that an image that they have saved is corrupt. */
  private static final int SAVED_CORRUPT_IMAGE = 255;

  private static final int KILLED = 128 + 9;
  private static final int DISK_CHECK_MILLIS = 100;
  private static final int MAX_CAUSE_CHARS = 500;
  private static final String ERROR = "ERROR ";

  private final String title;
  private final WorkDirectory work;
  private final Path directory;
  private final Process process;

  /** The heap ran out, which says nothing of the image. */
  static final class OutOfHeapException extends Exception {
    private static final long serialVersionUID = 1L;
  }

  /** Starts a command of {@link LoaderJvm}'s. */
  LoaderRun(String title, ProcessBuilder command, StorageCopy copy, WorkDirectory work)
      throws IOException {
    this.title = title;
    this.work = work;
    this.directory = command.directory().toPath();
    copy.linkInto(storage());
    process = work.start(command.redirectErrorStream(true).redirectOutput(log().toFile()));
  }

  Path storage() {
    return directory.resolve(LoaderFiles.STORAGE).resolve("current");
  }

  Path file(String name) {
    return directory.resolve(name);
  }

  private Path log() {
    return file("loader.log");
  }

  /** Waits for the end. It throws if that end is no statement about the image. */
  Load await() throws IOException, OutOfHeapException {
    try {
      do {
        work.requireSpace();
      } while (!process.waitFor(DISK_CHECK_MILLIS, MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the check was stopped");
    }
    switch (process.exitValue()) {
      case 0:
        return loaded();
      case OUT_OF_HEAP:
        throw new OutOfHeapException();
      case LoaderFiles.HADOOP_FAILED:
      case SAVED_CORRUPT_IMAGE:
        return Load.failed(title, cause());
      case KILLED:
        throw new CrossfadeException(
            title
                + " was killed, as Linux does when memory runs out. Run the check on a larger"
                + " host");
      default:
        throw new CrossfadeException(
            title + " exited with " + process.exitValue() + ": " + cause());
    }
  }

  private Load loaded() throws IOException {
    Properties report = new Properties();
    try (InputStream in = Files.newInputStream(file(LoaderFiles.REPORT))) {
      report.load(in);
    }
    return new Load(
        title,
        report.getProperty(LoaderFiles.DIGEST),
        Long.parseLong(report.getProperty(LoaderFiles.ENTRIES)),
        Long.parseLong(report.getProperty(LoaderFiles.LAST_TXID)),
        "");
  }

  /**
   * The last error and its exception. Hadoop logs the real cause, and then throws "see error(s)
   * above", so the exception of the error before it follows.
   */
  private String cause() throws IOException {
    String error = "";
    String exception = "";
    String earlier = "";
    String lastLine = "";
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(Files.newInputStream(log()), UTF_8))) {
      for (String line; (line = lines.readLine()) != null; ) {
        if (line.contains("No space left on device") || line.contains("Disk quota exceeded")) {
          throw new CrossfadeException(
              "the disk of "
                  + work.path.getParent()
                  + " is full. Name a larger one with --work-dir");
        }
        if (line.startsWith(ERROR)) {
          earlier = exception;
          error = line.substring(ERROR.length());
          exception = "";
        } else if (lastLine.startsWith(ERROR)) {
          exception = line.replaceFirst("^java.io.IOException: ", "");
        }
        lastLine = line.startsWith("\t") || line.isEmpty() ? lastLine : line;
      }
    }
    if (error.isEmpty()) {
      return shorten(lastLine);
    }
    return error
        + (exception.isEmpty() ? "" : ": " + shorten(exception))
        + (earlier.isEmpty() ? "" : " After: " + shorten(earlier));
  }

  private static String shorten(String line) {
    return Printable.line(
        line.length() > MAX_CAUSE_CHARS ? line.substring(0, MAX_CAUSE_CHARS) + "..." : line);
  }
}
