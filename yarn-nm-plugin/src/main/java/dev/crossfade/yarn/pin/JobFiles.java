package dev.crossfade.yarn.pin;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.yarn.launch.PendingLaunch;
import java.io.Closeable;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.jspecify.annotations.Nullable;

/**
 * The files that a job ships, read with no more than the job's own rights. Under the Linux executor
 * the local copies belong to the job's user, so they are read at their source, with its tokens.
 */
final class JobFiles implements Closeable {
  private static final Pattern CLUSTER_SCHEME = Pattern.compile("hdfs|viewfs|s?webhdfs");

  /** Reads a stream of a known length. */
  interface Reader<T> {
    T read(InputStream in, long length) throws IOException;
  }

  private interface SourceCall<T> {
    T on(FileSystem files, Path source) throws IOException;
  }

  private final PendingLaunch launch;
  private final JobClientConfigurations configurations;
  private final Configuration conf;
  private final Set<FileSystem> opened = new HashSet<>();
  private @Nullable UserGroupInformation owner;

  JobFiles(PendingLaunch launch, JobClientConfigurations configurations) {
    this.launch = launch;
    this.configurations = configurations;
    this.conf = configurations.take();
  }

  <T> T read(String link, Reader<T> reader) throws IOException {
    Optional<File> local = launch.readableCopy(link);
    if (local.isPresent()) {
      try (InputStream in = Files.newInputStream(local.get().toPath())) {
        return reader.read(in, local.get().length());
      } catch (NoSuchFileException e) {
        throw unreadable(link, e);
      }
    }
    return atSource(
        link,
        (files, source) -> {
          long length = files.getFileStatus(source).getLen();
          try (InputStream in = files.open(source)) {
            // The job may still be appending.
            return reader.read(new BoundedInputStream(in, length), length);
          }
        });
  }

  /** The names in a shipped directory, at its source. */
  List<String> listSource(String link) throws IOException {
    return atSource(
        link,
        (files, source) ->
            Stream.of(files.listStatus(source))
                .map(file -> file.getPath().getName())
                .collect(toList()));
  }

  private static CrossfadeException unreadable(String link, IOException cause) {
    return new CrossfadeException(
        "its " + Printable.quote(link) + " cannot be read: " + Printable.quote(cause.toString()),
        cause);
  }

  /** Any other source, a local file above all, would be read with the NodeManager's own rights. */
  boolean isOnCluster(String link) {
    String scheme = String.valueOf(resource(link).getResource().getScheme());
    return CLUSTER_SCHEME.matcher(scheme).matches()
        || (!scheme.equals("file") && scheme.equals(FileSystem.getDefaultUri(conf).getScheme()));
  }

  /** All of it runs as the job's user, as a KMS is asked for the key by whoever opens the file. */
  private <T> T atSource(String link, SourceCall<T> call) throws IOException {
    if (!isOnCluster(link)) {
      throw new CrossfadeException(
          String.format(
              "its %s is at %s. Under the Linux executor it is read only from a cluster file"
                  + " system. Stage the job on HDFS",
              Printable.quote(link), Printable.quote(source(link).toString())));
    }
    try {
      return ClusterClients.doAs(
          owner(),
          () -> {
            FileSystem files = source(link).getFileSystem(conf);
            opened.add(files);
            return call.on(files, source(link));
          });
    } catch (FileNotFoundException | AccessControlException e) {
      throw unreadable(link, e);
    } catch (IOException e) {
      throw new LaunchDelayException(
          String.format(
              "Its %s cannot be read from %s. Check that this file system is running, and its KMS"
                  + " if it has one",
              Printable.quote(link), Printable.quote(source(link).toString())),
          e);
    }
  }

  private UserGroupInformation owner() {
    if (owner == null) {
      owner = UserGroupInformation.createRemoteUser(launch.user());
      owner.addCredentials(launch.credentials());
    }
    return owner;
  }

  Path source(String link) {
    try {
      return ConverterUtils.getPathFromYarnURL(resource(link).getResource());
    } catch (URISyntaxException e) {
      throw new CrossfadeException("its " + Printable.quote(link) + " has no valid source", e);
    }
  }

  private LocalResource resource(String link) {
    return requireNonNull(launch.resources().get(link));
  }

  @Override
  public void close() throws IOException {
    try {
      for (FileSystem files : opened) {
        files.close();
      }
      // ViewFS leaves its children in Hadoop's cache, under this user object.
      if (owner != null) {
        FileSystem.closeAllForUGI(owner);
      }
    } finally {
      configurations.giveBack(conf);
    }
  }
}
