package dev.crossfade.sandbox;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.topology.Role;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds the active NameNode or ResourceManager, and fails over within a pair. */
final class Masters {
  private Masters() {}

  static boolean isPaired(Daemon daemon) {
    Map<String, String> settings = daemon.sandbox().settings();
    switch (daemon.role()) {
      case NAME_NODE:
      case FAILOVER_CONTROLLER:
        return daemon.has(HaLayout.NAME_NODE_ID);
      case RESOURCE_MANAGER:
        return settings.containsKey("yarn.resourcemanager.ha.rm-ids");
      default:
        return false;
    }
  }

  static Daemon partnerOf(Daemon daemon) {
    if (!isPaired(daemon)) {
      throw new SandboxException(daemon + " has no standby. Add the masters with addHaMasters");
    }
    List<Daemon> pair = daemon.sandbox().all(daemon.role());
    return pair.get(pair.indexOf(daemon) == 0 ? 1 : 0);
  }

  /** A subcluster's daemons name their nameservice as the only internal one. */
  static String subclusterOf(Daemon daemon) {
    return daemon.has(NameService.OWN_KEY) ? daemon.setting(NameService.OWN_KEY) : "sandbox";
  }

  /** Those that run. */
  static List<Daemon> nameNodesOf(Daemon dataNode) {
    return running(dataNode.sandbox(), Role.NAME_NODE).stream()
        .filter(nameNode -> subclusterOf(nameNode).equals(subclusterOf(dataNode)))
        .collect(toList());
  }

  static List<Daemon> running(Sandbox sandbox, Role role) {
    return sandbox.all(role).stream().filter(Daemon::isRunning).collect(toList());
  }

  static Daemon awaitActive(Sandbox sandbox, Role role) throws IOException {
    if (role != Role.NAME_NODE && role != Role.RESOURCE_MANAGER) {
      throw new SandboxException("A " + role.title() + " is neither active nor standby");
    }
    List<Daemon> found = new ArrayList<>();
    Wait.until("an active " + role.title(), () -> found.add(activeNow(sandbox, role)));
    return found.get(0);
  }

  /** Throws an {@link IOException} while there is none. */
  static Daemon activeNow(Sandbox sandbox, Role role) throws IOException {
    IOException none = new IOException("No " + role.title() + " is active");
    for (Daemon master : running(sandbox, role)) {
      try {
        if (!isPaired(master) || Readiness.isActive(master)) {
          return master;
        }
      } catch (IOException starting) {
        none.addSuppressed(starting);
      }
    }
    throw none;
  }

  /** Lets a NameNode that is about to stop hand over, if it is active and has a standby. */
  static void failOverIfActive(Daemon daemon) throws IOException {
    if (daemon.role() == Role.NAME_NODE
        && running(daemon.sandbox(), Role.NAME_NODE).size() == 2
        && daemon.equals(awaitActive(daemon.sandbox(), Role.NAME_NODE))) {
      failOver(daemon);
    }
  }

  static Daemon failOver(Daemon active) throws IOException {
    Daemon standby = partnerOf(active);
    if (active.role() == Role.NAME_NODE) {
      // A ZKFC refuses until it has seen its restarted NameNode healthy.
      awaitTakeOver(standby, () -> askControllers(active, standby));
    } else {
      standby.awaitReady();
      active.stop();
      awaitTakeOver(standby, () -> Readiness.isActive(standby));
      active.start();
    }
    return standby;
  }

  private static void awaitTakeOver(Daemon standby, Wait.Condition done) throws IOException {
    Wait.until(
        standby + " to become active",
        () -> {
          standby.checkAlive("cannot become active");
          return done.holds();
        });
  }

  private static boolean askControllers(Daemon from, Daemon to) throws IOException {
    String id = HaLayout.NAME_NODE_ID;
    JavaProcess command =
        from.hdfsTool("DFSHAAdmin", "-failover", from.setting(id), to.setting(id));
    if (command.exitCode() != 0) {
      throw new IOException(command.output());
    }
    return Readiness.isActive(to);
  }
}
