package dev.crossfade.patch.interop.linkage;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Level;
import org.apache.log4j.spi.LoggingEvent;

/** Becomes {@code log.metrics.EventCounter}, the appender that old Log4j settings name. */
public class OldEventCounter extends AppenderSkeleton {
  private static final Map<Integer, Long> BY_LEVEL = new ConcurrentHashMap<>();

  public static long getFatal() {
    return BY_LEVEL.getOrDefault(Level.FATAL_INT, 0L);
  }

  public static long getError() {
    return BY_LEVEL.getOrDefault(Level.ERROR_INT, 0L);
  }

  public static long getWarn() {
    return BY_LEVEL.getOrDefault(Level.WARN_INT, 0L);
  }

  public static long getInfo() {
    return BY_LEVEL.getOrDefault(Level.INFO_INT, 0L);
  }

  @Override
  public void append(LoggingEvent event) {
    BY_LEVEL.merge(event.getLevel().toInt(), 1L, (count, one) -> count + one);
  }

  @Override
  public boolean requiresLayout() {
    return false;
  }

  @Override
  public void close() {}
}
