package dev.crossfade.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.DistributionCache;
import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Streams;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Hadoop's native library, without which the shuffle refuses to run under Kerberos. Apache's Maven
 * artifacts lack it, so Trino's build of it stands in.
 */
public final class LibHadoop {
  private static final String VERSION = "3.3.5-1";
  private static final String FILE = "libhadoop.so";

  private LibHadoop() {}

  /** That Hadoop with the library of its own home, or else with the stand-in. */
  public static Distribution addTo(Distribution hadoop) throws IOException {
    Path own = hadoop.home().resolve("lib/native");
    if (Files.exists(own.resolve(FILE))) {
      return hadoop.withNativeDir(own);
    }
    if (needsNewerLibrary(hadoop)) {
      throw new CrossfadeException(
          String.format(
              "a secured shuffle needs %1$s, and Maven has none for Hadoop %2$s. Name an"
                  + " installation of %2$s that has lib/native/%1$s",
              FILE, hadoop));
    }
    return hadoop.withNativeDir(fetch());
  }

  /** Hadoop 3.5 sets the library up by another native method, and an older one crashes its JVM. */
  private static boolean needsNewerLibrary(Distribution hadoop) throws IOException {
    for (Path jar : HadoopHome.at(hadoop.home()).jarsOn(hadoop.classPath())) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        ZipEntry caller = zip.getEntry("org/apache/hadoop/io/nativeio/NativeIO$POSIX.class");
        if (caller != null) {
          byte[] code = Streams.readUpTo(zip.getInputStream(caller), Integer.MAX_VALUE);
          return new String(code, ISO_8859_1).contains("initNativePosix");
        }
      }
    }
    return false;
  }

  private static Path fetch() throws IOException {
    Path directory = DistributionCache.ofUser().directory().resolve("libhadoop-" + VERSION);
    if (Files.exists(directory.resolve(FILE))) {
      return directory;
    }
    String platform = "Linux-" + System.getProperty("os.arch");
    Path jar = MavenRepository.jar("io.trino.hadoop:hadoop-apache:" + VERSION);
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      ZipEntry library = zip.getEntry("nativelib/" + platform + "/" + FILE);
      if (library == null) {
        throw new CrossfadeException(
            "Maven has no "
                + FILE
                + " for "
                + platform
                + ". Use homes that have one in lib/native");
      }
      Path draft = Files.createDirectories(directory).resolve("partial-" + UUID.randomUUID());
      Files.copy(zip.getInputStream(library), draft);
      Files.move(draft, directory.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
    }
    return directory;
  }
}
