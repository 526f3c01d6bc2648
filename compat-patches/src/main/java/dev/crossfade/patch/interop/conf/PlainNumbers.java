package dev.crossfade.patch.interop.conf;

import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Tells the command line what {@code time-units} makes of a value. */
public final class PlainNumbers {
  private PlainNumbers() {}

  /** The number that a patched Hadoop 2 reads. Empty if it refuses the value. */
  public static Optional<Long> of(String key, String value) {
    if (!SettingUnits.has(key)) {
      return Optional.empty();
    }
    Configuration one = new Configuration(false);
    one.set(key, value);
    try {
      return Optional.of(SettingUnits.read(one, key, Long.MAX_VALUE));
    } catch (NumberFormatException refused) {
      return Optional.empty();
    }
  }
}
