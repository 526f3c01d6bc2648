package dev.crossfade.checks.doctor;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.live.DaemonKind;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Optional;
import java.util.function.Consumer;

/** The rules that hold alike for a folder and for what a running daemon was started with. */
final class DaemonRules {
  private DaemonRules() {}

  static void check(
      Site site,
      DaemonKind kind,
      HadoopVersion version,
      EffectiveSettings conf,
      Consumer<Finding> found) {
    RestartRules restart = new RestartRules(conf, found);
    Optional<DowngradeRules> wayBack =
        site.hasWayBack() && version.line() > 2
            ? Optional.of(new DowngradeRules(site, conf, found))
            : Optional.empty();
    switch (kind) {
      case NAME_NODE:
        restart.checkNameNode();
        wayBack.ifPresent(DowngradeRules::checkNameNode);
        break;
      case DATA_NODE:
        wayBack.ifPresent(DowngradeRules::checkDataNode);
        break;
      case RESOURCE_MANAGER:
        restart.checkResourceManager();
        wayBack.ifPresent(DowngradeRules::checkResourceManager);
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
