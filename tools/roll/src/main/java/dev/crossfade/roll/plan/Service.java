package dev.crossfade.roll.plan;

import java.util.List;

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
}
