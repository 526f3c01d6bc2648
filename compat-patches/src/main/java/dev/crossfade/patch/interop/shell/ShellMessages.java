package dev.crossfade.patch.interop.shell;

import dev.crossfade.patch.common.JobClientLine;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIOException;
import org.apache.hadoop.fs.PathNotFoundException;
import org.apache.hadoop.fs.Trash;
import org.jspecify.annotations.Nullable;

/** Hadoop 2's confirmations and errors. The plain methods stand in for calls of the same name. */
final class ShellMessages {
  private ShellMessages() {}

  /** Hadoop 3 names the missing parent. */
  static final class NameTheChild {
    @Advice.OnMethodExit(onThrowable = PathNotFoundException.class)
    static void exit(
        @Advice.Argument(0) Object directory,
        @Advice.Thrown(readOnly = false) @Nullable Throwable failure) {
      if (failure != null && JobClientLine.isHadoop2()) {
        failure = new PathNotFoundException(directory.toString());
      }
    }
  }

  static final class NoDash {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) String replacement) {
      if (JobClientLine.isBefore28()) {
        replacement = replacement.replaceFirst("^-", "");
      }
    }
  }

  /** Hadoop 3 takes a timeout for an interruption: it skips the other paths and exits with 130. */
  static final class OrdinaryTimeout {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(value = 0, readOnly = false) Exception failure) {
      if (failure instanceof InterruptedIOException && JobClientLine.isHadoop2()) {
        failure = new IOException(failure.getLocalizedMessage(), failure);
      }
    }
  }

  /** Later releases only log the move. */
  @SuppressWarnings("SystemOut")
  static boolean moveToAppropriateTrash(FileSystem files, Path path, Configuration conf)
      throws IOException {
    Path real = JobClientLine.isBefore28() ? files.resolvePath(path) : null;
    boolean moved = Trash.moveToAppropriateTrash(files, path, conf);
    if (moved && real != null) {
      Path trash = new Path(real.getFileSystem(conf).getTrashRoot(real), "Current");
      System.out.println("Moved: '" + path + "' to trash at: " + trash);
    }
    return moved;
  }

  /** Deleting and renaming a snapshot were silent. */
  static void println(PrintStream out, String confirmation) {
    if (!JobClientLine.isHadoop2()) {
      out.println(confirmation);
    }
  }

  /** Only the older stream's error says why a file cannot be opened. */
  static InputStream newInputStream(java.nio.file.Path file, OpenOption[] options)
      throws IOException {
    return JobClientLine.isHadoop2()
        ? new FileInputStream(file.toFile())
        : Files.newInputStream(file, options);
  }

  static PathIOException withFullyQualifiedPath(PathNotFoundException failure, String path) {
    return JobClientLine.isBefore28() ? failure : failure.withFullyQualifiedPath(path);
  }
}
