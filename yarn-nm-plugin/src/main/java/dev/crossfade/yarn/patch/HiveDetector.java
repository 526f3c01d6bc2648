package dev.crossfade.yarn.patch;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.crossfade.yarn.launch.ClassPaths;
import dev.crossfade.yarn.launch.PendingLaunch;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a container may load Hive, whose classes only the agent can patch. It reads only
 * what is on this node, and in doubt says yes: a needless agent only slows the start.
 */
public final class HiveDetector {
  private static final Pattern HIVE_JAR = Pattern.compile("(.*/)?hive-(exec|shims)[^/]*\\.jar");
  private static final String MARKER_CLASS = "org/apache/hadoop/hive/shims/ShimLoader.class";

  /** A jar of another name that runs Hive, such as MapReduce's job.jar, is several times this. */
  private static final long MIN_BYTES = 1 << 20;

  /** Jars lie no deeper in an archive than {@code release/lib/x.jar}. */
  private static final int DEPTH = 3;

  /** The NodeManager never reuses the path of a localized file. */
  private static final LoadingCache<Path, Boolean> SEARCHED =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(10_000).build(HiveDetector::search);

  private HiveDetector() {}

  public static boolean mayBeIn(PendingLaunch launch) {
    for (Map.Entry<String, LocalResource> shipped : launch.resources().entrySet()) {
      String link = shipped.getKey();
      if (mayBeIn(
          link, shipped.getValue(), launch.readableCopy(link).map(File::toPath).orElse(null))) {
        return true;
      }
    }
    return Stream.of(ClassPaths.entriesIn(launch.environment))
        .anyMatch(HiveDetector::isInstalledAt);
  }

  static boolean mayBeIn(String link, LocalResource resource, @Nullable Path readableCopy) {
    if (HIVE_JAR.matcher(link).matches()
        || HIVE_JAR.matcher(String.valueOf(resource.getResource().getFile())).matches()) {
      return true;
    }
    boolean mayHoldClasses = resource.getType() != LocalResourceType.FILE || link.endsWith(".jar");
    // A directory of jars has no size.
    return (link.endsWith("*") || (mayHoldClasses && resource.getSize() >= MIN_BYTES))
        && (readableCopy == null || Boolean.TRUE.equals(SEARCHED.get(readableCopy)));
  }

  /** By names alone, as the job chooses the path and the NodeManager would do the reading. */
  static boolean isInstalledAt(String entry) {
    if (!entry.endsWith("/*")) {
      return HIVE_JAR.matcher(entry).matches();
    }
    if (!entry.startsWith("/")) {
      // Only the container's shell can expand a variable such as $HIVE_HOME.
      return entry.startsWith("$") && entry.contains("HIVE_");
    }
    String[] jars =
        new File(entry.substring(0, entry.length() - 1))
            .list((directory, name) -> HIVE_JAR.matcher(name).matches());
    return jars != null && jars.length > 0;
  }

  private static boolean search(Path copy) {
    try (Stream<Path> files = Files.walk(copy, DEPTH)) {
      return files
          .filter(file -> file.equals(copy) || file.toString().endsWith(".jar"))
          .anyMatch(file -> HIVE_JAR.matcher(file.toString()).matches() || holdsHive(file));
    } catch (IOException | UncheckedIOException unknown) {
      return true;
    }
  }

  private static boolean holdsHive(Path jar) {
    if (!Files.isRegularFile(jar, LinkOption.NOFOLLOW_LINKS) || jar.toFile().length() < MIN_BYTES) {
      return false;
    }
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.getEntry(MARKER_CLASS) != null;
    } catch (IOException theJvmSkipsItToo) {
      return false;
    }
  }
}
