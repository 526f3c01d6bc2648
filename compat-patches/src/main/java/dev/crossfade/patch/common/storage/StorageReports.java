package dev.crossfade.patch.common.storage;

import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Lets advice report to the {@link StorageStatus}. That goes by name, as a patched class must not
 * link to a class of ours.
 */
public final class StorageReports {
  /** The reason of storage that can go back. */
  public static final String CAN_GO_BACK = "";

  public static final String NOT_OPEN = "The daemon has not yet opened its storage.";

  /** The part that {@link #ofWhole} reports on. */
  public static final String WHOLE = "";

  private StorageReports() {}

  /** Says which line the storage is kept for, and replaces all earlier reports. */
  public static void ofWhole(String line, String reason) {
    send(line, WHOLE, reason);
  }

  /** Replaces the last report of this part. */
  public static void ofPart(String part, String reason) {
    send(null, part, reason);
  }

  private static void send(@Nullable String line, String part, String reason) {
    try {
      ClassLoader.getSystemClassLoader()
          .loadClass("dev.crossfade.patch.common.storage.StorageStatus")
          .getMethod("report", String.class, String.class, String.class)
          .invoke(null, line, part, reason);
    } catch (ReflectiveOperationException e) {
      // Whoever asks takes a missing bean for a no.
      LoggerFactory.getLogger("Crossfade").warn("Cannot show the storage's state over JMX", e);
    }
  }
}
