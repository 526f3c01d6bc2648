package dev.crossfade.selector.state;

import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;

/**
 * What a node must know before it draws a conclusion from a missing pin. Like a pin, each fact is
 * the name of a directory:
 *
 * <pre>
 * v1,generation,MILLIS         the pins' directory was created, or created again, at that time
 * v1,unpinned,RUNTIME,VERSION  some node gives this to applications that have no pin
 * </pre>
 */
public final class PinMetadata {
  static final String GENERATION = "v1,generation,";
  private static final String UNPINNED = "v1,unpinned,";
  private static final Pattern GENERATION_NAME = Pattern.compile(GENERATION + "(\\d{1,18})");

  private final NavigableSet<Long> generations = new TreeSet<>();

  /** By name, the time at which a node last confirmed it. */
  final Map<String, Long> unpinned = new TreeMap<>();

  PinMetadata(List<FileStatus> entries) {
    for (FileStatus entry : entries) {
      String name = entry.getPath().getName();
      Matcher generation = GENERATION_NAME.matcher(name);
      if (generation.matches()) {
        generations.add(Long.parseLong(generation.group(1)));
      } else if (name.startsWith(UNPINNED)) {
        unpinned.put(name, entry.getModificationTime());
      }
    }
  }

  /** The entry of a node that gives unpinned applications this runtime, or refuses them. */
  static String unpinnedName(Optional<HadoopRuntime> runtime) {
    return UNPINNED + runtime.map(given -> given.name() + "," + given.version()).orElse(",");
  }

  /** More than one means that pins were lost. */
  public NavigableSet<Long> generations() {
    return Collections.unmodifiableNavigableSet(generations);
  }

  /** Whether an application that began at this time may have had a pin that was lost since. */
  public boolean mayHaveLostPinOf(long startTime) {
    return generations.floor(startTime) != null && generations.higher(startTime) != null;
  }

  /** Whether every node gives this runtime to an application that has no pin. */
  public boolean isUnpinnedRuntimeOfAllNodes(HadoopRuntime runtime) {
    String prefix = UNPINNED + runtime.name() + ",";
    return !unpinned.isEmpty()
        && unpinned.keySet().stream()
            .allMatch(
                name ->
                    name.startsWith(prefix)
                        && HadoopVersion.tryParse(name.substring(prefix.length()))
                            .filter(runtime.version()::sameMinorAs)
                            .isPresent());
  }
}
