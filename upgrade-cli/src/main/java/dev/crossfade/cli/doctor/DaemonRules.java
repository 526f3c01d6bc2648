package dev.crossfade.cli.doctor;

import dev.crossfade.cli.conf.Effective;
import dev.crossfade.cli.live.DaemonKind;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Optional;
import java.util.function.Consumer;

/** The rules that hold alike for a folder and for what a running daemon was started with. */
final class DaemonRules {
  private DaemonRules() {}

  static void check(
      Site site, DaemonKind kind, HadoopVersion version, Effective conf, Consumer<Finding> found) {
    RestartRules restart = new RestartRules(conf, found);
    Optional<WayBackRules> wayBack =
        site.hasWayBack() && version.line() > 2
            ? Optional.of(new WayBackRules(site, conf, found))
            : Optional.empty();
    switch (kind) {
      case NAME_NODE:
        restart.checkNameNode();
        wayBack.ifPresent(WayBackRules::checkNameNode);
        break;
      case DATA_NODE:
        wayBack.ifPresent(WayBackRules::checkDataNode);
        break;
      case RESOURCE_MANAGER:
        restart.checkResourceManager();
        wayBack.ifPresent(WayBackRules::checkResourceManager);
        break;
      case NODE_MANAGER:
        restart.checkNodeManager(version);
        PluginRules.check(site, conf, found);
        break;
      case SECONDARY_NAME_NODE:
      case HISTORY_SERVER:
        break;
    }
  }
}
