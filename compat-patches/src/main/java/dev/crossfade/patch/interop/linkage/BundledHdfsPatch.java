package dev.crossfade.patch.interop.linkage;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.OldJobs;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.util.Iterator;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A jar that bundles Hadoop 2's HDFS lists {@code HftpFileSystem} as a service. Under {@code hadoop
 * jar} on Hadoop 3 that class cannot link, and its error ends the search for file systems, so that
 * none works. Now the search passes over it, as it does over a service that is missing.
 */
final class BundledHdfsPatch extends Patch {
  BundledHdfsPatch() {
    super(
        Declaration.interop("bundled-hdfs").on(ReleaseLine.V3_3, ReleaseLine.V3_4),
        new Change("fs.FileSystem", "loadFileSystems()", ContinueSearch.class)
            .in(ProcessType.CONTAINER)
            .when(OldJobs.HADOOP_3)
            // Hadoop 3.5 catches the error itself.
            .unless("fs.FileSystem", "java/lang/LinkageError"));
  }

  static final class ContinueSearch {
    @Advice.OnMethodExit(onThrowable = LinkageError.class)
    static void exit(
        @Advice.Thrown(readOnly = false) @Nullable Throwable thrown,
        @Advice.FieldValue("SERVICE_FILE_SYSTEMS") Map<String, Class<?>> byScheme,
        @Advice.FieldValue(value = "FILE_SYSTEMS_LOADED", readOnly = false) boolean loaded) {
      if (thrown != null) {
        Services.loadInto(byScheme);
        loaded = true;
        thrown = null;
      }
    }
  }

  static final class Services {
    @SuppressWarnings("LockOnNonEnclosingClassLiteral") // It runs in that class, under its lock.
    static void loadInto(Map<String, Class<?>> byScheme) {
      synchronized (FileSystem.class) {
        Iterator<FileSystem> services = ServiceLoader.load(FileSystem.class).iterator();
        while (hasNext(services)) {
          try {
            FileSystem service = services.next();
            byScheme.put(service.getScheme(), service.getClass());
          } catch (LinkageError | ServiceConfigurationError | RuntimeException e) {
            warn(e);
          }
        }
      }
    }

    /** After Java 8, it is this call that loads the class. */
    static boolean hasNext(Iterator<FileSystem> services) {
      while (true) {
        try {
          return services.hasNext();
        } catch (LinkageError e) {
          warn(e);
        }
      }
    }

    static void warn(Throwable cause) {
      LoggerFactory.getLogger(FileSystem.class)
          .warn("Crossfade: skipping a file system that cannot load: {}", cause.toString());
    }
  }
}
