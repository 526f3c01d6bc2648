package dev.crossfade.it.schedulers;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * An allocation file or a {@code capacity-scheduler.xml}.
 *
 * @param settings what {@code yarn-site.xml} says of it
 * @param queues the paths that it declares
 */
public record SchedulerFile(
    boolean isFair, String text, Map<String, String> settings, List<String> queues)
    implements Serializable {
  static SchedulerFile fair(String allocations) {
    return new SchedulerFile(true, allocations, Map.of(), List.of());
  }
}
