package dev.crossfade.roll.image;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.crossfade.cluster.home.Directories;
import dev.crossfade.selector.CrossfadeException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/**
 * The directory of one check, and the JVMs that work in it. An image holds the keys of delegation
 * tokens, so only this user can enter it, and it is removed however the check ends.
 */
final class WorkDirectory implements Closeable {
  private static final String PREFIX = "crossfade-image-";
  private static final String LOCK = "lock";
  private static final int BUFFER_BYTES = 1 << 16;

  /** To try a lock that this JVM holds would release it. */
  private static final Set<Path> IN_USE = ConcurrentHashMap.newKeySet();

  final Path path;
  private final long reservedBytes;
  private final boolean keep;
  private final FileChannel lock;
  private final List<Process> processes = new ArrayList<>();
  private final Thread atExit = new Thread(this::removeAtExit);
  private boolean removed;

  /** Makes it below the parent. {@code reservedBytes} of that disk are to stay free. */
  WorkDirectory(Path parent, long reservedBytes, boolean keep) throws IOException {
    if (!Files.isDirectory(parent)) {
      throw new CrossfadeException("--work-dir " + parent + " is not a directory");
    }
    this.path = Files.createTempDirectory(parent.toRealPath(), PREFIX);
    this.reservedBytes = reservedBytes;
    this.keep = keep;
    IN_USE.add(path);
    Runtime.getRuntime().addShutdownHook(atExit);
    lock = FileChannel.open(path.resolve(LOCK), CREATE_NEW, WRITE);
    if (!keep) {
      lock.lock();
      // Only now may another check take a lock that is free for a sign of a crash.
      lock.write(ByteBuffer.allocate(1));
    }
    removeAbandoned(parent.toRealPath());
  }

  /** Removes what this user's checks left when they were killed. */
  private void removeAbandoned(Path parent) throws IOException {
    try (DirectoryStream<Path> others = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path other : others) {
        try {
          if (!IN_USE.contains(other) && isAbandoned(other)) {
            Directories.delete(other);
          }
        } catch (IOException e) {
          LoggerFactory.getLogger(WorkDirectory.class).debug("Leaving {}", other, e);
        }
      }
    }
  }

  private boolean isAbandoned(Path other) throws IOException {
    if (!Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(path))) {
      return false;
    }
    try (FileChannel itsLock = FileChannel.open(other.resolve(LOCK), WRITE)) {
      return itsLock.size() > 0 && itsLock.tryLock() != null;
    }
  }

  /** Returns the number of bytes. */
  long write(InputStream in, Path file) throws IOException {
    long total = 0;
    byte[] buffer = new byte[BUFFER_BYTES];
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int count; (count = in.read(buffer)) >= 0; total += count) {
        requireSpace();
        out.write(buffer, 0, count);
      }
    }
    return total;
  }

  /** A real NameNode may share this disk, and enters safe mode when that is full. */
  void requireSpace() {
    long free = path.toFile().getUsableSpace();
    if (free < reservedBytes) {
      throw new CrossfadeException(
          String.format(
              "the disk of %s has %d MiB left, and %d MiB must stay free. Name a larger one with"
                  + " --work-dir",
              path.getParent(), free >> 20, reservedBytes >> 20));
    }
  }

  synchronized Process start(ProcessBuilder command) throws IOException {
    if (removed) {
      throw new IOException("the check was stopped");
    }
    Process process = command.start();
    processes.add(process);
    return process;
  }

  /** Returns when all have ended, also on an interrupted thread. */
  synchronized void stopProcesses() {
    for (Process process : processes) {
      process.destroyForcibly();
      boolean interrupted = false;
      while (process.isAlive()) {
        try {
          process.waitFor();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized void remove() throws IOException {
    removed = true;
    stopProcesses();
    if (!keep) {
      Directories.delete(path);
    }
  }

  private void removeAtExit() {
    try {
      remove();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      remove();
    } finally {
      lock.close();
      IN_USE.remove(path);
    }
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException e) {
      LoggerFactory.getLogger(WorkDirectory.class).debug("The JVM is ending", e);
    }
  }
}
