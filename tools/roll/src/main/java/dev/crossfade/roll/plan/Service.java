package dev.crossfade.roll.plan;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Set;

/** Hosts that a roll knows only by their commands: another service's, or the clients'. */
public final class Service {
  public final String name;
  final List<String> hosts;
  final int batch;

  public Service(String name, List<String> hosts, int batch) {
    this.name = name;
    this.hosts = hosts;
    this.batch = batch;
  }

  /** The same with only the hosts that are among these. */
  public Service on(Set<String> chosen) {
    return new Service(name, hosts.stream().filter(chosen::contains).collect(toList()), batch);
  }
}
