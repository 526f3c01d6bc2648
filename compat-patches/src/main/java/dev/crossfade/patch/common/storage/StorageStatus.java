package dev.crossfade.patch.common.storage;

import static java.util.stream.Collectors.joining;

import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.TreeMap;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of a daemon's storage have reported through {@link StorageReports}. Reading it
 * touches no disk and takes none of Hadoop's locks.
 */
public final class StorageStatus implements StorageStatusMBean {
  public static final String NAME = "Crossfade:name=Storage";

  private static final int MAX_REASONS = 3;

  private static final StorageStatus INSTANCE = new StorageStatus();

  private final Map<String, String> reasons = new TreeMap<>();
  private String keptFor = StorageMarker.NONE;
  private boolean published;

  private StorageStatus() {}

  /** For {@link StorageReports}. With a line, the report replaces all earlier ones. */
  public static void report(@Nullable String line, String part, String reason) throws JMException {
    INSTANCE.add(line, part, reason);
  }

  private synchronized void add(@Nullable String line, String part, String reason)
      throws JMException {
    if (line != null) {
      keptFor = line;
      reasons.clear();
    }
    if (reason.isEmpty()) {
      reasons.remove(part);
    } else {
      reasons.put(part, reason);
    }
    if (!published) {
      published = true;
      ManagementFactory.getPlatformMBeanServer().registerMBean(this, new ObjectName(NAME));
    }
  }

  @Override
  public synchronized boolean getCanGoBack() {
    return reasons.isEmpty();
  }

  @Override
  public synchronized String getReason() {
    int more = reasons.size() - MAX_REASONS;
    return reasons.values().stream().limit(MAX_REASONS).collect(joining(" "))
        + (more > 0 ? " There are " + more + " more such reasons." : "");
  }

  @Override
  public synchronized String getKeptFor() {
    return keptFor;
  }
}
