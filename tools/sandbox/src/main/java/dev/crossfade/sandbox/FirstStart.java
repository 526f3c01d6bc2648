package dev.crossfade.sandbox;

import dev.crossfade.cluster.topology.Role;
import java.io.IOException;

/** What must be running, and what must be formatted, before a daemon starts for the first time. */
final class FirstStart {
  private FirstStart() {}

  static void prepare(Daemon daemon) throws IOException {
    Sandbox sandbox = daemon.sandbox();
    boolean isSecond = Masters.isPaired(daemon) && Masters.partnerOf(daemon).wasStarted();
    switch (daemon.role()) {
      case ZOOKEEPER:
        ZooKeeper.configure(daemon);
        break;
      case NAME_NODE:
        awaitAll(sandbox, Role.JOURNAL_NODE);
        if (isSecond) {
          Masters.partnerOf(daemon).awaitReady();
          daemon.format("-bootstrapStandby", "-nonInteractive");
        } else {
          // Nameservices can share DataNodes only under one cluster id.
          daemon.format("-format", "-clusterid", Masters.subclusterOf(daemon), "-nonInteractive");
        }
        break;
      case FAILOVER_CONTROLLER:
        awaitAll(sandbox, Role.ZOOKEEPER);
        if (isSecond) {
          // So that the first of each pair wins the first election.
          Masters.partnerOf(daemon).awaitReady();
        } else {
          daemon.format("-formatZK", "-nonInteractive");
        }
        break;
      case RESOURCE_MANAGER:
        awaitAll(sandbox, Role.ZOOKEEPER);
        if (isSecond) {
          Masters.partnerOf(daemon).awaitReady();
          sandbox.active(Role.RESOURCE_MANAGER);
        }
        break;
      default:
        break;
    }
  }

  private static void awaitAll(Sandbox sandbox, Role role) throws IOException {
    for (Daemon daemon : sandbox.all(role)) {
      daemon.awaitReady();
    }
  }
}
