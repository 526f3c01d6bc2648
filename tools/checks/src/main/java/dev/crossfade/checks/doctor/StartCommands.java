package dev.crossfade.checks.doctor;

import dev.crossfade.checks.doctor.trial.DaemonCommand;
import dev.crossfade.checks.doctor.trial.DerivedCommand;
import dev.crossfade.checks.doctor.trial.StartScripts;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.topology.Role;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** How one Hadoop starts each daemon. Its own scripts say so where they can, at the first use. */
final class StartCommands {
  private final Setup setup;
  private final StartScripts scripts;
  private final Map<Role, DaemonCommand> commands = new ConcurrentHashMap<>();
  private final Map<Role, IOException> failures = new ConcurrentHashMap<>();

  StartCommands(Setup setup) {
    this.setup = setup;
    this.scripts = new StartScripts(setup.home, setup.scripts.given());
  }

  /** The daemons that a cluster with these settings has. */
  static Set<Role> rolesIn(EffectiveSettings conf) {
    Set<Role> roles = EnumSet.copyOf(DaemonRules.ROLES);
    if (NameService.unpairedIn(conf).isEmpty()) {
      roles.remove(Role.SECONDARY_NAME_NODE);
    }
    if (valuesOf("dfs.namenode.shared.edits.dir", conf).anyMatch(v -> v.startsWith("qjournal:"))) {
      roles.add(Role.JOURNAL_NODE);
    }
    if (valuesOf("dfs.ha.automatic-failover.enabled", conf).anyMatch("true"::equalsIgnoreCase)) {
      roles.add(Role.FAILOVER_CONTROLLER);
    }
    return roles;
  }

  private static Stream<String> valuesOf(String key, EffectiveSettings conf) {
    return NameService.allIn(conf).stream().flatMap(each -> each.keysFor(key)).map(conf::text);
  }

  DaemonCommand of(Role role) {
    return commands.computeIfAbsent(role, this::find);
  }

  private DaemonCommand find(Role role) {
    try {
      if (scripts.exist(role)) {
        return scripts.commandOf(role);
      }
    } catch (IOException e) {
      failures.put(role, e);
    }
    return DerivedCommand.of(setup.home, role, setup.scripts.of(role));
  }

  boolean hasScript(Role role) {
    return scripts.exist(role);
  }

  /** Why a script that is there gave no command, so that one was derived from the variables. */
  Optional<IOException> failureOf(Role role) {
    of(role);
    return Optional.ofNullable(failures.get(role));
  }
}
