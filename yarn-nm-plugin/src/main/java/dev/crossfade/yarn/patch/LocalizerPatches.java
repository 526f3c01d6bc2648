package dev.crossfade.yarn.patch;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.Runtimes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Patches the Linux executor's localizer, which unpacks a job's private archives. That JVM has the
 * NodeManager's class path, so the woven classes of the runtime with the same jars fit it. The
 * agent would slow down each localization.
 */
public final class LocalizerPatches {
  private static final Logger LOG = LoggerFactory.getLogger(LocalizerPatches.class);

  private final PatchDirectory directory;
  private final HadoopRuntime runtime;
  private final List<String> classPath;
  private final int firstHadoopJar;

  private LocalizerPatches(
      PatchDirectory directory, HadoopRuntime runtime, List<String> classPath, int firstHadoopJar) {
    this.directory = directory;
    this.runtime = runtime;
    this.classPath = classPath;
    this.firstHadoopJar = firstHadoopJar;
  }

  /** Empty if the NodeManager's own Hadoop is no runtime. */
  public static Optional<LocalizerPatches> find(PatchDirectory directory, Runtimes runtimes) {
    List<String> classPath = Arrays.asList(System.getProperty("java.class.path").split(":", -1));
    try {
      for (HadoopRuntime runtime : runtimes.oldestFirst()) {
        int first = runtime.customClassPath().isEmpty() ? firstJarOf(runtime, classPath) : -1;
        if (first >= 0) {
          return Optional.of(new LocalizerPatches(directory, runtime, classPath, first));
        }
      }
      LOG.warn("Localizers get no patches, because no runtime has this NodeManager's own jars");
    } catch (IOException e) {
      LOG.warn("Localizers get no patches, because the runtimes' jars cannot be listed", e);
    }
    return Optional.empty();
  }

  /** Homes may share a library, so only Hadoop's own jars count. */
  private static int firstJarOf(HadoopRuntime runtime, List<String> classPath) throws IOException {
    Set<File> jars = new HashSet<>();
    for (Path jar : runtime.jars()) {
      jars.add(jar.toFile().getCanonicalFile());
    }
    for (int i = 0; i < classPath.size(); i++) {
      File entry = new File(classPath.get(i)).getCanonicalFile();
      if (entry.getName().contains(runtime.version().toString())
          && entry.getName().startsWith("hadoop-")
          && jars.contains(entry)) {
        return i;
      }
    }
    return -1;
  }

  /** These follow Hadoop's own {@code -classpath}, and so replace it. */
  public List<String> jvmOptions() {
    try {
      return directory.filesFor(runtime).wovenJar.map(this::with).orElse(Collections.emptyList());
    } catch (CrossfadeException e) {
      // The container may be of another runtime. If not, its launch fails with this cause.
      LOG.warn("A localizer gets no patches: {}", e.getMessage());
      return Collections.emptyList();
    }
  }

  private List<String> with(Path wovenJar) {
    List<String> entries = new ArrayList<>(classPath);
    entries.add(firstHadoopJar, wovenJar.toString());
    return Arrays.asList("-classpath", String.join(":", entries));
  }
}
