package dev.crossfade.cluster.topology;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.conf.EffectiveSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** One nameservice of HDFS, whose NameNodes may each have a value of their own for a key. */
public final class NameService {
  /** The key that says which of the listed nameservices are this cluster's own. */
  public static final String OWN_KEY = "dfs.internal.nameservices";

  /** Empty without federation or HA. */
  public final String name;

  private final Function<String, @Nullable String> settings;

  private NameService(Function<String, @Nullable String> settings, String name) {
    this.settings = settings;
    this.name = name;
  }

  static NameService named(String name, Configuration conf) {
    return new NameService(conf::getTrimmed, name);
  }

  /** This cluster's own. There is at least one. */
  public static List<NameService> allIn(Configuration conf) {
    return allIn(conf::getTrimmed);
  }

  /** This cluster's own. There is at least one. */
  public static List<NameService> allIn(EffectiveSettings conf) {
    return allIn(key -> conf.find(key).isPresent() ? conf.text(key) : null);
  }

  private static List<NameService> allIn(Function<String, @Nullable String> settings) {
    List<String> names = listIn(settings, OWN_KEY);
    return orUnnamed(names.isEmpty() ? listIn(settings, "dfs.nameservices") : names).stream()
        .map(name -> new NameService(settings, name))
        .collect(toList());
  }

  /** The names in {@code dfs.nameservices}, which may be Routers or another cluster's. */
  public static List<String> listedIn(Configuration conf) {
    return listIn(conf::getTrimmed, "dfs.nameservices");
  }

  /** A copy of the settings in which exactly these count as the cluster's own. */
  public static Configuration owning(Collection<String> names, Configuration conf) {
    Configuration copy = new Configuration(conf);
    copy.set(OWN_KEY, String.join(",", names));
    return copy;
  }

  /**
   * The one that the settings are for, if they say, or else all. A running NameNode has copied its
   * own values over the general keys, so it cannot speak for another nameservice.
   */
  public static List<NameService> servedBy(EffectiveSettings conf) {
    List<NameService> all = allIn(conf);
    List<NameService> own =
        all.stream()
            .filter(service -> service.name.equals(conf.text("dfs.nameservice.id")))
            .collect(toList());
    return own.isEmpty() ? all : own;
  }

  public static boolean isFederated(EffectiveSettings conf) {
    return allIn(conf).size() > 1;
  }

  /** Only a NameNode with no standby has a SecondaryNameNode. */
  public static List<NameService> unpairedIn(EffectiveSettings conf) {
    return allIn(conf).stream().filter(service -> !service.isPaired()).collect(toList());
  }

  public boolean isPaired() {
    return nameNodeIds().size() > 1;
  }

  /** Without HA there is one, which is empty. */
  List<String> nameNodeIds() {
    return orUnnamed(listIn(settings, "dfs.ha.namenodes." + name));
  }

  /** For each NameNode, the most specific form of the key that is set, or the key itself. */
  public Stream<String> keysFor(String key) {
    return nameNodeIds().stream().map(id -> keyFor(key, id)).distinct();
  }

  /** One NameNode's value, or an empty one. */
  String valueFor(String key, String id) {
    return textIn(settings, keyFor(key, id));
  }

  String keyFor(String key, String id) {
    return Stream.of(key + "." + name + "." + id, key + "." + name)
        .filter(specific -> settings.apply(specific) != null)
        .findFirst()
        .orElse(key);
  }

  /** Such as "NameNode of logs". */
  public String qualify(String daemon) {
    return name.isEmpty() ? daemon : daemon + " of " + name;
  }

  private static List<String> listIn(Function<String, @Nullable String> settings, String key) {
    return new ArrayList<>(StringUtils.getTrimmedStringCollection(textIn(settings, key)));
  }

  private static String textIn(Function<String, @Nullable String> settings, String key) {
    String value = settings.apply(key);
    return value == null ? "" : value;
  }

  private static List<String> orUnnamed(List<String> names) {
    return names.isEmpty() ? Collections.singletonList("") : names;
  }
}
