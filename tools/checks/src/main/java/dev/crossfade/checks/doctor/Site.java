package dev.crossfade.checks.doctor;

import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.Runtimes;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** What this host's files say of the cluster, before and after the upgrade. */
public final class Site {
  final Upgrade upgrade;
  final Setup older;
  final Setup newer;

  /** Oldest first. Empty before the install, or where the settings are wrong. */
  final List<HadoopRuntime> runtimes;

  /**
   * Reads the directories, which may be one and the same.
   *
   * @param overrides properties that win over both
   */
  public Site(
      Upgrade upgrade,
      ConfDirectory oldDirectory,
      ConfDirectory newDirectory,
      Map<String, String> overrides)
      throws IOException {
    this.upgrade = upgrade;
    this.older = new Setup(upgrade.oldHome, upgrade.older, oldDirectory, overrides);
    this.newer = new Setup(upgrade.newHome, upgrade.newer, newDirectory, overrides);
    this.runtimes = runtimesIn(newer);
  }

  private static List<HadoopRuntime> runtimesIn(Setup setup) {
    try {
      return Runtimes.from(
              new Settings(setup.conf.toConfiguration()), setup.scripts.of(Role.NODE_MANAGER))
          .oldestFirst();
    } catch (CrossfadeException reportedByTheRules) {
      return Collections.emptyList();
    }
  }

  /** The setups that daemons may yet be started with. */
  List<Setup> setups() {
    return canDowngrade() ? Arrays.asList(older, newer) : Collections.singletonList(newer);
  }

  /** Whether any daemon may still run Hadoop 2. */
  boolean canDowngrade() {
    return older.isHadoop2() && !newer.conf.isCommitted();
  }

  boolean canDowngradeTo27() {
    return canDowngrade() && upgrade.isFrom27();
  }
}
