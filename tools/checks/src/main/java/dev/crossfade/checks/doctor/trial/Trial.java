package dev.crossfade.checks.doctor.trial;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One confined start of one daemon, and how far that came. */
public final class Trial {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(2);
  private static final Pattern FAILURE = Pattern.compile(DaemonStarter.FAILED + "(.*)");
  private static final Pattern METRICS_FAILURE =
      Pattern.compile(
          DaemonStarter.METRICS
              + "((?:Error creating sink|Metrics system not started).*)"
              + "(?:\n([\\w.$]+(?:Exception|Error)\\b.*))?");
  private static final Pattern NEXT_CAUSE = Pattern.compile("\\G(?:\n\t.*)*+\nCaused by: (.*)");

  private final String output;

  /**
   * Starts the daemon, and waits until it has started or failed.
   *
   * @param overrides those of the settings that the site files lack
   * @throws IOException if it could not be tried
   */
  public Trial(
      Role role, DaemonCommand daemon, EffectiveSettings conf, Map<String, String> overrides)
      throws IOException {
    TrialSettings settings = new TrialSettings(conf, overrides, role);
    String mainClass = "org.apache.hadoop." + mainClassOf(role);
    List<String> command = new ArrayList<>();
    command.add(daemon.java);
    daemon.options.stream().filter(option -> !opensLog(option)).forEach(command::add);
    Collections.addAll(
        command,
        // By this, the agent knows the daemon under another main class.
        "-Dproc_" + mainClass.replaceFirst(".*\\.", "").toLowerCase(Locale.ROOT),
        "-Dhadoop.log.dir=" + Confinement.SCRATCH,
        "-Dyarn.log.dir=" + Confinement.SCRATCH,
        DaemonStarter.class.getName(),
        mainClass);
    Map<String, String> variables = new HashMap<>(daemon.variables);
    variables.put(
        "CLASSPATH",
        String.join(":", daemon.classPath()) + ":" + OwnJars.jarOf(DaemonStarter.class));
    variables.put(DaemonStarter.SETTINGS, settings.text());
    output = Confinement.run(command, variables, settings.hosts(), TIME_LIMIT);
  }

  private static String mainClassOf(Role role) {
    switch (role) {
      case JOURNAL_NODE:
        return "hdfs.qjournal.server.JournalNode";
      case NAME_NODE:
        return "hdfs.server.namenode.NameNode";
      case FAILOVER_CONTROLLER:
        return "hdfs.tools.DFSZKFailoverController";
      case SECONDARY_NAME_NODE:
        return "hdfs.server.namenode.SecondaryNameNode";
      case DATA_NODE:
        return "hdfs.server.datanode.DataNode";
      case RESOURCE_MANAGER:
        return "yarn.server.resourcemanager.ResourceManager";
      case NODE_MANAGER:
        return "yarn.server.nodemanager.NodeManager";
      case HISTORY_SERVER:
        return "mapreduce.v2.hs.JobHistoryServer";
      default:
        throw new IllegalArgumentException("there is no trial of a " + role.title());
    }
  }

  /** A JVM refuses to start if it cannot write to such a file. */
  private static boolean opensLog(String option) {
    return option.startsWith("-Xlog");
  }

  /** Why the daemon did not start, if it did not. */
  public Optional<String> failure() {
    if (output.contains(DaemonStarter.STARTED)) {
      return Optional.empty();
    }
    Matcher failure = FAILURE.matcher(output);
    return Optional.of(failure.find() ? Output.shorten(failure.group(1)) : Output.endOf(output));
  }

  /** Why the daemon does without a sink of its metrics, or without all metrics. */
  public Optional<String> metricsFailure() {
    Matcher warning = METRICS_FAILURE.matcher(output);
    if (!warning.find()) {
      return Optional.empty();
    }
    String cause = warning.group(2);
    Matcher next = NEXT_CAUSE.matcher(output).region(warning.end(), output.length());
    while (next.find()) {
      cause = next.group(1);
    }
    return Optional.of(Output.shorten(warning.group(1) + (cause == null ? "" : ": " + cause)));
  }

  /** What the scheduler has said that it will do differently after the commit, each once. */
  public List<String> commitWarnings() {
    return Settings.split(output, "\n").stream()
        .filter(line -> line.startsWith(DaemonStarter.SCHEDULER))
        .map(line -> Output.shorten(line.substring(DaemonStarter.SCHEDULER.length())))
        .distinct()
        .collect(toList());
  }

  public boolean cameFurtherThan(Trial other) {
    return steps() > other.steps();
  }

  private long steps() {
    return Settings.split(output, "\n").stream()
        .filter(line -> line.endsWith(DaemonStarter.STEP) || line.endsWith(DaemonStarter.STARTED))
        .count();
  }
}
