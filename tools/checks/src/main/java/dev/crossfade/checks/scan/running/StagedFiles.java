package dev.crossfade.checks.scan.running;

import dev.crossfade.checks.scan.Job;
import dev.crossfade.cluster.home.Directories;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * Reads applications' files from the cluster, and copies their jars to a private directory of this
 * host. A jar that many have staged is copied once.
 */
final class StagedFiles implements Closeable {
  private static final long MAX_BYTES = 4L << 30;

  private final Configuration conf;
  private final java.nio.file.Path directory = Files.createTempDirectory("crossfade-scan-");
  private final Thread cleanUp = new Thread(this::delete, "delete-staged-files");

  private final Map<Object, Copy> byPathAndTime = new ConcurrentHashMap<>();
  private final Map<Object, Copy> byChecksum = new ConcurrentHashMap<>();

  StagedFiles(Configuration conf) throws IOException {
    this.conf = conf;
    // They are other users' files, and must not outlast an interrupted scan.
    Runtime.getRuntime().addShutdownHook(cleanUp);
  }

  static boolean isJar(@Nullable String name) {
    return name != null && name.toLowerCase(Locale.ROOT).endsWith(".jar");
  }

  /** Without the name of its link. */
  static Path pathOf(URI uri) {
    return new Path(uri.getScheme(), uri.getAuthority(), uri.getPath());
  }

  /** Empty if it does not exist. The path must come from the operator's settings. */
  Optional<FileStatus> find(Path path) throws IOException {
    try {
      return Optional.of(path.getFileSystem(conf).getFileStatus(path));
    } catch (FileNotFoundException absent) {
      return Optional.empty();
    } catch (AccessControlException e) {
      throw forbidden(path, e);
    }
  }

  InputStream open(FileStatus file) throws IOException {
    try {
      return file.getPath().getFileSystem(conf).open(file.getPath());
    } catch (AccessControlException e) {
      throw forbidden(file.getPath(), e);
    }
  }

  private static CrossfadeException forbidden(Path path, AccessControlException cause) {
    return new CrossfadeException(
        "this user may not read " + path + ". Run the scan as its owner or as the HDFS superuser",
        cause);
  }

  /** Adds a copy of the jar to the job, or else the reason why there is none. */
  void addJar(Path jar, Job job) {
    try {
      if (!isOnThisCluster(jar.toUri())) {
        throw new CrossfadeException(jar + " is not on this cluster's file system");
      }
      FileStatus file = find(jar).orElseThrow(() -> new CrossfadeException(jar + " is gone"));
      java.nio.file.Path copy = copyOf(file);
      // The report names a jar by its file, and any host can hold a file with these letters.
      String name = jar.getName().replaceAll("[^\\w.+-]", "_");
      job.jars.add(linkTo(copy, copy.resolveSibling("names").resolve(name)));
    } catch (CrossfadeException e) {
      job.missing.add(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      job.missing.add(jar + " cannot be read: " + Printable.withoutTrace(e));
    }
  }

  /** A job can name any host or local file, and must not steer the operator's credentials there. */
  private boolean isOnThisCluster(URI file) {
    URI own = FileSystem.getDefaultUri(conf);
    if (file.getScheme() != null && !file.getScheme().equalsIgnoreCase(own.getScheme())) {
      return file.getScheme().equals("hdfs") && isNameService(file.getAuthority());
    }
    return file.getAuthority() == null
        || isNameService(file.getAuthority())
        || file.getAuthority().equalsIgnoreCase(own.getAuthority())
        || (file.getHost() != null
            && file.getHost().equalsIgnoreCase(own.getHost())
            && (file.getPort() < 0 || own.getPort() < 0));
  }

  private boolean isNameService(@Nullable String authority) {
    return conf.getTrimmedStringCollection("dfs.nameservices").contains(authority);
  }

  private static java.nio.file.Path linkTo(java.nio.file.Path copy, java.nio.file.Path link)
      throws IOException {
    try {
      Files.createDirectories(link.getParent());
      return Files.createSymbolicLink(link, copy);
    } catch (FileAlreadyExistsException ofAnotherJob) {
      return link;
    }
  }

  java.nio.file.Path copyOf(FileStatus file) throws IOException {
    if (!file.isFile() || file.getLen() > MAX_BYTES) {
      throw new CrossfadeException(file.getPath() + " is not a file of at most 4 GiB");
    }
    Object version = Arrays.asList(file.getPath(), file.getModificationTime());
    return byPathAndTime
        .computeIfAbsent(version, first -> new Copy())
        .get(
            () ->
                byChecksum
                    .computeIfAbsent(checksumOf(file).orElse(version), first -> new Copy())
                    .get(() -> download(file)));
  }

  /** DataNodes work it out from the checksums that they have stored, and send no data. */
  private Optional<Object> checksumOf(FileStatus file) {
    try {
      FileChecksum checksum = file.getPath().getFileSystem(conf).getFileChecksum(file.getPath());
      return Optional.ofNullable(checksum).map(known -> Arrays.asList(file.getLen(), known));
    } catch (IOException downloadWillTell) {
      return Optional.empty();
    }
  }

  private java.nio.file.Path download(FileStatus file) throws IOException {
    java.nio.file.Path copy = Files.createTempDirectory(directory, "").resolve("content");
    try (InputStream in = open(file)) {
      Files.copy(in, copy);
    }
    return copy;
  }

  private interface Download {
    java.nio.file.Path run() throws IOException;
  }

  /** If one application's file vanishes on the way, the next with that content gets its turn. */
  private static final class Copy {
    private java.nio.file.@Nullable Path file;

    synchronized java.nio.file.Path get(Download download) throws IOException {
      if (file == null) {
        file = download.run();
      }
      return file;
    }
  }

  private void delete() {
    try {
      Directories.delete(directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    Runtime.getRuntime().removeShutdownHook(cleanUp);
    Directories.delete(directory);
  }
}
