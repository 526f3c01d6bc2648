package dev.crossfade.checks.doctor;

import static java.util.stream.Collectors.toSet;

import dev.crossfade.checks.doctor.trial.Confinement;
import dev.crossfade.checks.doctor.trial.DaemonCommand;
import dev.crossfade.checks.doctor.trial.StartScripts;
import dev.crossfade.checks.doctor.trial.StartScripts.ScriptFailedException;
import dev.crossfade.cluster.message.ShellWord;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopComponent;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a daemon loses because the new Hadoop's scripts read the site's {@code *-env.sh}. */
final class StartCommandRules {
  /** What Hadoop 2's scripts give a daemon by themselves. */
  private static final long DEFAULT_HEAP_MEGABYTES = 1000;

  private final Site site;
  private final Path pluginJar;
  private final Findings findings;

  StartCommandRules(Site site, Path pluginJar, Findings findings) {
    this.site = site;
    this.pluginJar = pluginJar;
    this.findings = findings;
  }

  /** The fix for what {@code crossfade-env.sh} puts right. */
  static String sourceOurScript(Setup setup, Path ownJar) {
    return String.format(
        "In %s, end hadoop-env.sh, yarn-env.sh and mapred-env.sh with the line: . %s",
        setup.directory,
        ShellWord.of(ownJar.resolve("../../libexec/crossfade-env.sh").normalize()));
  }

  void check() {
    StartCommands.rolesIn(site.newer.conf).parallelStream().forEach(this::check);
  }

  private void check(Role role) {
    site.newer.commands.failureOf(role).ifPresent(failure -> checkFailure(role, failure));
    DaemonCommand after = site.newer.commands.of(role);
    String program = StartScripts.programOf(role);
    if (!readsSiteFiles(site.newer, role)) {
      findings.add(
          Finding.of(
              FindingType.START_SCRIPT,
              String.format(
                  "The %s command of %s takes %s for its configuration directory, so its daemons"
                      + " read none of the site files.",
                  program, site.newer, after.confDirectory()),
              program.equals("yarn")
                  ? "Hadoop 2's yarn-env.sh sets YARN_CONF_DIR. " + fix()
                  : "In " + site.newer.directory + ", let no script change HADOOP_CONF_DIR."));
    }
    if (!runsOwnJars(site.newer, role)) {
      checkOtherJars(program, after);
    }
    if (site.canDowngrade() && !site.newer.scripts.failure().isPresent()) {
      DaemonCommand before = site.older.commands.of(role);
      checkHeap(role, before, after);
      checkLog(role, "log", "hadoop.root.logger", before, after);
      checkLog(role, "audit log", "hdfs.audit.logger", before, after);
      // The others have none on a stock Hadoop 3.
      if (program.equals("hdfs") && DaemonRules.ROLES.contains(role)) {
        checkLog(role, "security log", "hadoop.security.logger", before, after);
      }
    }
  }

  private void checkFailure(Role role, IOException failure) {
    if (failure instanceof ScriptFailedException
        && !Confinement.mayCause(String.valueOf(failure.getMessage()))
        && !site.older.commands.failureOf(role).isPresent()) {
      findings.add(
          Finding.of(
              FindingType.START_SCRIPT,
              "Daemons will not start, as " + failure.getMessage(),
              "Correct the *-env.sh files in " + site.newer.directory + "."));
    } else {
      findings.skip(
          String.format(
              "The start scripts of %s, as %s. Doctor has worked out from *-env.sh what they do.",
              site.newer, failure.getMessage()));
    }
  }

  static boolean readsSiteFiles(Setup setup, Role role) {
    return directoriesOf(setup.commands.of(role)).contains(real(setup.directory.path()));
  }

  static boolean runsOwnJars(Setup setup, Role role) {
    Set<Path> directories = directoriesOf(setup.commands.of(role));
    return Stream.of(HadoopComponent.values())
        .map(setup.home::jarDirectory)
        .allMatch(directories::contains);
  }

  private void checkOtherJars(String program, DaemonCommand command) {
    Path oldJars = site.older.home.jarDirectory(HadoopComponent.COMMON);
    // A link may be repointed as each daemon is upgraded.
    if (command.classPath().contains(oldJars + "/*")) {
      findings.add(
          Finding.of(
              FindingType.START_SCRIPT,
              String.format(
                  "The %s command of %s runs the jars in %s.", program, site.newer, oldJars),
              String.format(
                  "In the *-env.sh of %s, do not set HADOOP_HOME, HADOOP_PREFIX or the homes of"
                      + " Hadoop's parts.",
                  site.newer.directory)));
    }
  }

  private static Set<Path> directoriesOf(DaemonCommand command) {
    return command.classPath().stream()
        .map(entry -> real(Paths.get(entry.replaceFirst("\\*$", ""))))
        .collect(toSet());
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException missing) {
      return path;
    }
  }

  private void checkHeap(Role role, DaemonCommand before, DaemonCommand after) {
    long needed = before.heapMegabytes().orElse(0L);
    Optional<Long> given = after.heapMegabytes();
    if (needed > DEFAULT_HEAP_MEGABYTES && given.orElse(0L) < needed) {
      findings.add(
          Finding.of(
              FindingType.HEAP,
              String.format(
                  "The %s has a heap of %d MB on %s, and %s on %s.",
                  role.title(),
                  needed,
                  site.older,
                  given.map(size -> size + " MB").orElse("the JVM's default"),
                  site.newer),
              "Give both versions the same -Xmx. " + keepOldVariables()));
    }
  }

  private void checkLog(
      Role role, String log, String property, DaemonCommand before, DaemonCommand after) {
    if (isKept(before.property(property)) && !isKept(after.property(property))) {
      findings.add(
          Finding.of(
              FindingType.DAEMON_LOG,
              String.format(
                  "On %s, a daemon writes no file for its %s, as %s is %s.",
                  site.newer,
                  log,
                  property,
                  after.property(property).isEmpty() ? "not set" : after.property(property)),
              keepOldVariables()),
          role.title());
    }
  }

  /** A logger is a level and its appenders. */
  private static boolean isKept(String logger) {
    return Settings.split(logger, ",").stream()
        .skip(1)
        .anyMatch(appender -> !appender.matches("console|NullAppender"));
  }

  private String keepOldVariables() {
    return "Keep Hadoop 2's variables, and let Crossfade carry them over. " + fix();
  }

  private String fix() {
    return sourceOurScript(site.newer, pluginJar);
  }
}
