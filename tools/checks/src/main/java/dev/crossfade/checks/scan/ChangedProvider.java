package dev.crossfade.checks.scan;

import dev.crossfade.selector.libraries.ServiceFile;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * A service for which the two Hadoops declare different providers. Code that uses it still links,
 * and may give other results. Its fields are what {@code --json} prints.
 */
public final class ChangedProvider {
  /** Two services of the JDK are not named after a class. */
  private static final Map<String, String> FACTORIES = new HashMap<>();

  static {
    FACTORIES.put("org/xml/sax/driver", "org/xml/sax/helpers/XMLReaderFactory");
    FACTORIES.put(
        "org/w3c/dom/DOMImplementationSourceList",
        "org/w3c/dom/bootstrap/DOMImplementationRegistry");
  }

  public final String service;
  public final Set<String> before = new TreeSet<>();
  public final Set<String> after = new TreeSet<>();

  /** Whether a job that borrows libraries keeps the old providers. */
  public boolean keptByBorrowing;

  /** The place of each class of the job that uses the service. */
  public final SortedMap<String, String> callers = new ConcurrentSkipListMap<>();

  final transient ServiceFile file;

  private ChangedProvider(ServiceFile file) {
    this.file = file;
    service = Signatures.dotted(file.service());
  }

  /** The same change, with no callers. */
  ChangedProvider copy() {
    ChangedProvider copy = new ChangedProvider(file);
    copy.before.addAll(before);
    copy.after.addAll(after);
    return copy;
  }

  /** By the class through which code uses each. Hadoop's own services are its API, and left out. */
  static Map<String, ChangedProvider> between(ClassPath oldRuntime, ClassPath newRuntime) {
    Map<String, ChangedProvider> byClass = new TreeMap<>();
    for (ClassPath runtime : new ClassPath[] {oldRuntime, newRuntime}) {
      for (ClassPath.Entry entry : runtime.services) {
        ServiceFile file = new ServiceFile(entry.file.getName(), entry.read());
        ChangedProvider change =
            byClass.computeIfAbsent(
                FACTORIES.getOrDefault(file.service(), file.service()),
                first -> new ChangedProvider(file));
        file.providers().stream()
            .map(Signatures::dotted)
            .forEach((runtime.equals(oldRuntime) ? change.before : change.after)::add);
      }
    }
    byClass.values().removeIf(change -> change.before.equals(change.after));
    byClass
        .keySet()
        .removeIf(
            name ->
                name.startsWith(RuntimeChange.HADOOP)
                    || !(oldRuntime.has(name) || JdkClasses.outlineOf(name) != null));
    return byClass;
  }
}
