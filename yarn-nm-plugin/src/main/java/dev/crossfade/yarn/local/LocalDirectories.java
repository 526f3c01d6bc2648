package dev.crossfade.yarn.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Crossfade's directory on each of the NodeManager's local disks, which any job may read. */
public final class LocalDirectories {
  public static final String NAME = "crossfade-patches";

  private final List<Path> directories = new ArrayList<>();

  /** Makes something in one of the directories. */
  public interface Writer<T> {
    T writeInto(Path directory) throws IOException;
  }

  public LocalDirectories(Configuration conf) {
    for (String dir : conf.getTrimmedStrings(YarnConfiguration.NM_LOCAL_DIRS)) {
      directories.add(Paths.get(new org.apache.hadoop.fs.Path(dir).toUri().getPath(), NAME));
    }
  }

  /** Tries each disk in turn, and adds to the list why each one before the last has failed. */
  public <T> Optional<T> onFirstDisk(Writer<T> writer, List<String> failures) {
    for (Path directory : directories) {
      try {
        Files.setPosixFilePermissions(
            Files.createDirectories(directory), PosixFilePermissions.fromString("rwxr-xr-x"));
        return Optional.of(writer.writeInto(directory));
      } catch (IOException e) {
        failures.add(directory + ": " + e);
      }
    }
    return Optional.empty();
  }

  /** Why nothing could be written, and the fix. */
  public static String describe(String what, List<String> failures) {
    return String.format(
        "no directory in %s can store %s (%s). Free some space, or repair the disks",
        YarnConfiguration.NM_LOCAL_DIRS, what, String.join("; ", failures));
  }
}
