package dev.crossfade.checks.scan;

import dev.crossfade.agent.Patches;
import dev.crossfade.cluster.home.DistributionCache;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The Hadoop before a move and the one after it, with all that can be known of them without a job.
 * Each such thing is worked out once, when the first job needs it. It serves one job at a time.
 */
public final class RuntimePair implements Closeable {
  final HadoopHome oldHome;
  final HadoopHome newHome;
  final ClassPath older;
  final ClassPath newer;

  private final Map<String, ChangedProvider> providers;
  private final Map<String, Set<Use>> libraryUsesBefore = new ConcurrentHashMap<>();
  private final Map<String, Set<Use>> libraryUsesAfter = new ConcurrentHashMap<>();
  private final List<WovenPatch> patches = new ArrayList<>();
  private @Nullable LentLibraries lent;

  public RuntimePair(HadoopHome oldHome, HadoopHome newHome) throws IOException {
    this.oldHome = oldHome;
    this.newHome = newHome;
    older = ClassPath.of(oldHome);
    ClassPath opened = null;
    try {
      opened = ClassPath.of(newHome);
      newer = opened;
      providers = ChangedProvider.between(older, newer);
    } catch (IOException | RuntimeException e) {
      older.close();
      if (opened != null) {
        opened.close();
      }
      throw e;
    }
  }

  /** By the class through which code uses each, and with no callers yet. */
  Map<String, ChangedProvider> changedProviders() {
    Map<String, ChangedProvider> copies = new TreeMap<>();
    providers.forEach((name, provider) -> copies.put(name, provider.copy()));
    return copies;
  }

  boolean hasChangedProvider(String name) {
    return providers.containsKey(name);
  }

  /** Whether a use of the class can matter to any job. */
  boolean mayChange(String name) {
    return !name.startsWith("java/") || hasChangedProvider(name);
  }

  /** What a class of one of the two runtimes uses of other projects. Null if it cannot be read. */
  @Nullable Set<Use> libraryUsesOf(ClassPath runtime, String name) {
    return (runtime == older ? libraryUsesBefore : libraryUsesAfter)
        .computeIfAbsent(
            name,
            first ->
                runtime.usesOf(
                    name, owner -> !owner.startsWith(RuntimeChange.HADOOP) && mayChange(owner)));
  }

  /** Each patch on the new runtime alone. */
  List<WovenPatch> patches() {
    if (patches.isEmpty()) {
      patches.addAll(
          Patches.ALL.stream()
              .map(patch -> new WovenPatch(patch, newer::find))
              .collect(Collectors.toList()));
    }
    return patches;
  }

  boolean lendsLibraries() {
    return oldHome.version().line() == 2 && newHome.version().line() > 2;
  }

  LentLibraries lentLibraries() throws IOException {
    if (lent == null) {
      lent = LentLibraries.of(this, providers.values(), DistributionCache.ofUser().directory());
    }
    return lent;
  }

  @Override
  public void close() throws IOException {
    try {
      older.close();
    } finally {
      newer.close();
    }
  }
}
