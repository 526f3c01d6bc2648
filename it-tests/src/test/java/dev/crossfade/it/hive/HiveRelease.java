package dev.crossfade.it.hive;

import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Jars;
import dev.crossfade.it.support.SubmittedJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The {@code lib} directory of a Hive. */
public record HiveRelease(String version, List<Path> jars) {
  private static final Map<String, HiveRelease> RESOLVED = new ConcurrentHashMap<>();

  public static HiveRelease of(String version) {
    return RESOLVED.computeIfAbsent(version, HiveRelease::resolve);
  }

  private static HiveRelease resolve(String version) {
    Jars jars =
        Jars.of(
                "org.apache.hive:hive-cli:" + version,
                "org.apache.hive:hive-jdbc:" + version,
                // Hive 2's logging needs it, and has it from HBase.
                "com.lmax:disruptor:3.3.0")
            // The first two are not in Maven Central. Hadoop brings the binding for SLF4J.
            .without("org.pentaho", "eigenbase", "org.slf4j:slf4j-log4j12", "org.apache.hadoop")
            .without("org.apache.hbase", "co.cask.tephra", "org.apache.slider", "org.apache.spark");
    // Hive's script takes them in the order of their names.
    return new HiveRelease(
        version, jars.resolve().stream().sorted(Comparator.comparing(Path::getFileName)).toList());
  }

  /** This Hive after {@code crossfade patch-jar} on its directory. */
  public HiveRelease patchedInto(Path directory, String... options) throws Exception {
    Path lib = Files.createDirectories(directory.resolve("lib"));
    for (Path jar : jars) {
      Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
    }
    Path patched = directory.resolve("patched");
    Cli.run(
            SubmittedJob.options("patch-jar", lib, patched, List.of(options))
                .toArray(String[]::new))
        .succeed();
    return new HiveRelease(
        version, jars.stream().map(jar -> patched.resolve(jar.getFileName())).toList());
  }

  @Override
  public String toString() {
    return version;
  }
}
