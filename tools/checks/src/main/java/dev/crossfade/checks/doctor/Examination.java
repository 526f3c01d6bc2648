package dev.crossfade.checks.doctor;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.conf.ClientSettings;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.Login;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.live.LiveCluster;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** One run of the doctor on this host, with a record of what it has and has not checked. */
public final class Examination {
  private final ClientSettings settings;
  private final Upgrade upgrade;
  private final Doctor doctor;
  private final List<String> checked = new ArrayList<>();

  /**
   * Examines this host's files.
   *
   * @param newConf the configuration directory of the Hadoop 3 daemons, if they have their own
   * @param homes the old and the new Hadoop, or none for the oldest and the newest runtime
   */
  public Examination(ClientSettings settings, @Nullable Path newConf, List<Path> homes)
      throws IOException {
    this.settings = settings;
    ConfDirectory directory = ConfDirectory.at(settings.requireDirectory());
    ConfDirectory newDirectory = newConf == null ? directory : ConfDirectory.at(newConf);
    List<HadoopHome> pair = homesOf(homes, directory);
    upgrade = new Upgrade(pair.get(0), pair.get(1));
    doctor =
        new Doctor(
            new Site(upgrade, directory, newDirectory, settings.overrides()), OwnJars.plugin());
    doctor.examineFiles();
    checked.add(
        directory + (newConf == null ? "" : " and " + newDirectory) + ", for " + upgrade + ".");
  }

  private static List<HadoopHome> homesOf(List<Path> homes, ConfDirectory directory)
      throws IOException {
    if (!homes.isEmpty()) {
      return homes.stream().map(HadoopHome::at).collect(toList());
    }
    try {
      return directory.outerHomes();
    } catch (CrossfadeException e) {
      throw e.at("give the old and the new Hadoop with --home, as the runtimes are unknown");
    }
  }

  /** Starts each daemon on the new Hadoop, confined. */
  public void startDaemons() {
    List<Role> started = doctor.startDaemons();
    if (!started.isEmpty()) {
      checked.add("The start on " + upgrade.newer + " of the " + TrialRules.titles(started) + ".");
    }
  }

  public void skipDaemonStarts() {
    doctor.findings().skip("The start of each daemon on " + upgrade.newer + ".");
  }

  public void skipCluster() {
    doctor.findings().skip("The running cluster.");
  }

  public void examineCluster(int headroomPercent) throws IOException {
    Configuration conf = settings.connect();
    Login.require();
    try (Web web = new Web(conf)) {
      LiveCluster cluster = LiveCluster.find(conf, web);
      doctor.examineCluster(cluster, conf, headroomPercent);
      Map<String, Long> counts =
          cluster.daemons().stream()
              .collect(
                  Collectors.groupingBy(
                      daemon -> daemon.role().title() + " " + daemon.version(),
                      TreeMap::new,
                      Collectors.counting()));
      if (counts.isEmpty()) {
        doctor.findings().skip("The running cluster, of which no daemon was found.");
      } else {
        checked.add(
            counts.entrySet().stream()
                .map(kind -> kind.getValue() + " x " + kind.getKey())
                .collect(joining(", ", "", ".")));
      }
    }
  }

  /** Runs a small job on each runtime. */
  public void probe(Duration timeout) throws IOException {
    doctor
        .probe(settings.connect(), settings.overrides(), timeout)
        .forEach(runtime -> checked.add("A job ran on " + runtime + "."));
  }

  public List<Finding> findings() {
    return doctor.findings().all();
  }

  public List<String> checked() {
    return new ArrayList<>(checked);
  }

  public List<String> notChecked() {
    return doctor.findings().notChecked();
  }
}
