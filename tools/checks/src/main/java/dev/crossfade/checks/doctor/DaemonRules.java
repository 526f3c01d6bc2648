package dev.crossfade.checks.doctor;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The rules that hold alike for a directory and for what a running daemon was started with. */
final class DaemonRules {
  /** The daemons that the rules cover. */
  static final Set<Role> ROLES =
      Collections.unmodifiableSet(
          EnumSet.of(
              Role.NAME_NODE,
              Role.SECONDARY_NAME_NODE,
              Role.DATA_NODE,
              Role.RESOURCE_MANAGER,
              Role.NODE_MANAGER,
              Role.HISTORY_SERVER));

  private DaemonRules() {}

  static void check(
      Site site,
      Role role,
      HadoopVersion version,
      EffectiveSettings conf,
      Consumer<Finding> found) {
    RestartRules restart = new RestartRules(conf, found);
    Optional<DowngradeRules> downgrade =
        site.canDowngrade() && version.line() > 2
            ? Optional.of(new DowngradeRules(site, conf, found))
            : Optional.empty();
    switch (role) {
      case NAME_NODE:
        restart.checkNameNode();
        downgrade.ifPresent(DowngradeRules::checkNameNode);
        break;
      case DATA_NODE:
        downgrade.ifPresent(DowngradeRules::checkDataNode);
        break;
      case RESOURCE_MANAGER:
        restart.checkResourceManager();
        downgrade.ifPresent(DowngradeRules::checkResourceManager);
        break;
      case NODE_MANAGER:
        restart.checkNodeManager(version);
        PluginRules.check(site, conf, found);
        new VariableRules(found).checkNodeManager(conf);
        break;
      default:
        break;
    }
  }
}
