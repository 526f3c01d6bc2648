package dev.crossfade.cluster.conf;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.Settings;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/** The settings that one Hadoop ends up with, from a directory or in a running daemon. */
public final class EffectiveSettings {
  private final SortedMap<String, Setting> settings;

  public EffectiveSettings(Map<String, Setting> settings) {
    this.settings = Collections.unmodifiableSortedMap(new TreeMap<>(settings));
  }

  public SortedMap<String, Setting> all() {
    return settings;
  }

  public Optional<Setting> find(String key) {
    return Optional.ofNullable(settings.get(key));
  }

  /** The trimmed value, or an empty one. */
  public String text(String key) {
    return find(key).map(setting -> setting.value().trim()).orElse("");
  }

  public List<String> list(String key) {
    return Settings.split(text(key), ",");
  }

  /** As in Hadoop, any other word counts as not set. */
  public boolean is(String key, boolean value) {
    return text(key).equalsIgnoreCase(String.valueOf(value));
  }

  public long number(String key, long fallback) {
    return text(key).matches("-?\\d{1,18}") ? Long.parseLong(text(key)) : fallback;
  }

  /** Whether the site gives a value, and not only Hadoop's defaults. */
  public boolean isSet(String key) {
    return find(key).filter(setting -> !setting.isDefault()).isPresent();
  }

  /** Whether the daemon is set to write Hadoop 3's formats. */
  public boolean isCommitted() {
    return isCommit(text(Names.FORMATS));
  }

  /** Whether this value of {@code crossfade.formats} does so. */
  public static boolean isCommit(String formats) {
    return formats.trim().equals("hadoop3");
  }

  /** The same settings, for code that takes Hadoop's class. */
  public Configuration toConfiguration() {
    Configuration conf = new Configuration(false);
    settings.forEach((key, setting) -> conf.set(key, setting.value()));
    return conf;
  }
}
