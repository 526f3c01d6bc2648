package dev.crossfade.it.environment;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.apache.hadoop.yarn.util.FSDownload;

/** Localizes each file of a directory as a NodeManager does, and prints a line of what it got. */
public final class Localize {
  private Localize() {}

  public static void main(String[] arguments) throws Exception {
    File[] archives = new File(arguments[0]).listFiles();
    Arrays.sort(archives);
    for (File archive : archives) {
      for (LocalResourceType type : LocalResourceType.values()) {
        if (type == LocalResourceType.ARCHIVE || archive.getName().endsWith(".jar")) {
          Path target = Files.createTempDirectory(Path.of(arguments[1]), "cache").resolve("10");
          System.out.println(
              archive.getName() + " " + type + " " + localize(archive, type, target));
        }
      }
    }
  }

  @SuppressWarnings("deprecation") // The replacement is not in Hadoop 2.7.
  private static List<String> localize(File archive, LocalResourceType type, Path target)
      throws Exception {
    Configuration conf = new Configuration();
    var source = new org.apache.hadoop.fs.Path(archive.toURI());
    LocalResource resource =
        LocalResource.newInstance(
            ConverterUtils.getYarnUrlFromPath(source),
            type,
            LocalResourceVisibility.APPLICATION,
            archive.length(),
            source.getFileSystem(conf).getFileStatus(source).getModificationTime(),
            "lib/.*");
    var directory = new org.apache.hadoop.fs.Path(target.toString());
    try {
      new FSDownload(FileContext.getLocalFSFileContext(), null, conf, directory, resource).call();
    } catch (Exception e) {
      return List.of("failed");
    }
    try (Stream<Path> files = Files.walk(target)) {
      // The local file system's checksums have other names in each version.
      return files
          .filter(file -> Files.isRegularFile(file) && !file.toString().endsWith(".crc"))
          .sorted()
          .map(file -> target.relativize(file) + " " + describe(file))
          .toList();
    }
  }

  private static String describe(Path file) {
    try {
      return PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
          + " "
          + Arrays.hashCode(Files.readAllBytes(file));
    } catch (IOException e) {
      return e.toString();
    }
  }
}
