package dev.crossfade.checks.scan;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A Hadoop or a Guava in one of the job's jars. Its fields are what {@code --json} prints. */
public final class BundledLibrary {
  private static final String GUAVA = "com/google/common/";

  public final String library;
  public final String jar;
  public int classes;

  /** How many of them are loaded from the job: before the move, and after it. */
  public int loadedBefore;

  public int loadedAfter;

  /** One of the job's own classes that use it. */
  public @Nullable String caller;

  private transient boolean differs;

  private BundledLibrary(String library, String jar) {
    this.library = library;
    this.jar = jar;
  }

  /** Those that meet another release of their library after the move than before. */
  static List<BundledLibrary> in(RuntimeChange change, Map<String, String> usersOfCopies) {
    Map<String, BundledLibrary> bundles = new TreeMap<>();
    for (String name : change.job.names()) {
      boolean hadoop = name.startsWith(RuntimeChange.HADOOP) && change.isInARuntime(name);
      if (hadoop || name.startsWith(GUAVA)) {
        String library = hadoop ? "Hadoop" : "Guava";
        String jar = change.job.entryOf(name).jar.name;
        bundles
            .computeIfAbsent(library + jar, same -> new BundledLibrary(library, jar))
            .add(name, change, usersOfCopies.get(name));
      }
    }
    return bundles.values().stream().filter(bundle -> bundle.differs).collect(toList());
  }

  private void add(String name, RuntimeChange change, @Nullable String user) {
    classes++;
    loadedBefore += change.sourceOn(change.oldRuntime, name) == change.job ? 1 : 0;
    loadedAfter += change.sourceOn(change.newRuntime, name) == change.job ? 1 : 0;
    differs |= change.oldRuntime.checksumOf(name) != change.newRuntime.checksumOf(name);
    if (user != null && (caller == null || Signatures.dotted(user).compareTo(caller) < 0)) {
      caller = Signatures.dotted(user);
    }
  }
}
