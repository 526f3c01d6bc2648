package dev.crossfade.checks.doctor;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.conf.EffectiveSettings;
import java.util.List;
import java.util.stream.Stream;

/** One nameservice of HDFS, whose NameNodes may each have a value of their own for a key. */
final class NameService {
  /** Empty without federation or HA. */
  final String name;

  private final EffectiveSettings conf;

  private NameService(EffectiveSettings conf, String name) {
    this.conf = conf;
    this.name = name;
  }

  /** This cluster's own. There is at least one. */
  static List<NameService> allIn(EffectiveSettings conf) {
    List<String> names =
        conf.list(
            conf.isSet("dfs.internal.nameservices")
                ? "dfs.internal.nameservices"
                : "dfs.nameservices");
    return orUnnamed(names).map(name -> new NameService(conf, name)).collect(toList());
  }

  /**
   * The one that the settings are for, if they say, or else all. A running NameNode has copied its
   * own values over the general keys, so it cannot speak for another nameservice.
   */
  static List<NameService> servedBy(EffectiveSettings conf) {
    List<NameService> all = allIn(conf);
    List<NameService> own =
        all.stream()
            .filter(service -> service.name.equals(conf.text("dfs.nameservice.id")))
            .collect(toList());
    return own.isEmpty() ? all : own;
  }

  static boolean isFederated(EffectiveSettings conf) {
    return allIn(conf).size() > 1;
  }

  /** Only a NameNode with no standby has a SecondaryNameNode. */
  static List<NameService> unpairedIn(EffectiveSettings conf) {
    return allIn(conf).stream().filter(service -> !service.isPaired()).collect(toList());
  }

  boolean isPaired() {
    return nameNodes().size() > 1;
  }

  /** For each NameNode, the most specific form of the key that is set, or the key itself. */
  Stream<String> keysFor(String key) {
    return orUnnamed(nameNodes())
        .map(
            id ->
                Stream.of(key + "." + name + "." + id, key + "." + name)
                    .filter(conf::isSet)
                    .findFirst()
                    .orElse(key))
        .distinct();
  }

  private List<String> nameNodes() {
    return conf.list("dfs.ha.namenodes." + name);
  }

  private static Stream<String> orUnnamed(List<String> names) {
    return names.isEmpty() ? Stream.of("") : names.stream();
  }

  /** Such as "NameNode of logs". */
  String qualify(String daemon) {
    return name.isEmpty() ? daemon : daemon + " of " + name;
  }
}
