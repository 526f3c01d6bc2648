package dev.crossfade.checks.doctor;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.cluster.conf.ClusterOptions;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.Login;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.live.LiveCluster;
import dev.crossfade.cluster.text.Json;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code crossfade doctor}. */
@Command(
    name = "doctor",
    sortOptions = false,
    description = {
      "Finds what will break in the upgrade, in this host's files and in the running cluster. It"
          + " changes neither.",
      "Exits with 0 only if there is no finding."
    })
public final class DoctorCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ClusterOptions options;

  @Option(
      names = "--new-conf",
      paramLabel = "DIR",
      description = "The folder of the Hadoop 3 daemons, if they have their own.")
  private @Nullable Path newConf;

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description =
          "Given twice, the old and the new Hadoop. Default: the oldest and newest runtime.")
  private List<Path> homes = new ArrayList<>();

  @Option(names = "--offline", description = "Checks the files alone.")
  private boolean offline;

  @Option(names = "--probe", description = "Also runs a small job on each runtime.")
  private boolean probe;

  @Option(
      names = "--probe-timeout",
      paramLabel = "SECONDS",
      description = "Default: ${DEFAULT-VALUE}.")
  private int probeSeconds = 300;

  @Option(
      names = "--headroom",
      paramLabel = "PERCENT",
      description = "The free space that each DataNode needs. Default: ${DEFAULT-VALUE}.")
  private int headroom = Doctor.HEADROOM_PERCENT;

  @Option(names = "--ignore", paramLabel = "ID", split = ",", description = "Findings to accept.")
  private List<String> ignored = new ArrayList<>();

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  @Option(names = "--xml", description = "Prints the properties that cure the findings.")
  private boolean xml;

  @Override
  public Integer call() throws IOException {
    Set<FindingType> accepted = checkUsage();
    ConfDirectory folder = ConfDirectory.at(options.requireFolder());
    ConfDirectory newFolder = newConf == null ? folder : ConfDirectory.at(newConf);
    List<HadoopHome> pair = homes(folder);
    Upgrade upgrade = new Upgrade(pair.get(0), pair.get(1));
    Doctor doctor =
        new Doctor(new Site(upgrade, folder, newFolder, options.overrides()), OwnJars.plugin());
    List<String> checked = new ArrayList<>();
    doctor.examineFiles();
    checked.add(folder + (newConf == null ? "" : " and " + newFolder) + ", for " + upgrade + ".");
    if (offline) {
      doctor.findings().skip("The running cluster.");
    } else {
      examineCluster(doctor, checked);
    }
    List<Finding> findings =
        doctor.findings().all().stream()
            .filter(finding -> !accepted.contains(finding.id()))
            .collect(toList());
    DoctorReport report = new DoctorReport(checked, doctor.findings().notChecked(), findings);
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      out.println(Json.of(report));
    } else if (xml) {
      report.printXml(out);
    } else {
      report.print(out);
    }
    out.flush();
    return findings.isEmpty() ? 0 : 1;
  }

  private Set<FindingType> checkUsage() {
    require(homes.isEmpty() || homes.size() == 2, "Give --home twice, or not at all");
    require(!(json && xml), "Give --json or --xml, not both");
    require(!(offline && probe), "--probe needs the cluster, which --offline leaves alone");
    require(headroom >= 0 && headroom <= 100, "--headroom is a percentage, from 0 to 100");
    require(probeSeconds > 0, "--probe-timeout must be positive");
    try {
      return ignored.stream().map(FindingType::withId).collect(toSet());
    } catch (CrossfadeException e) {
      throw new ParameterException(spec.commandLine(), "--ignore: " + e.getMessage());
    }
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }

  private List<HadoopHome> homes(ConfDirectory folder) throws IOException {
    if (!homes.isEmpty()) {
      return homes.stream().map(HadoopHome::at).collect(toList());
    }
    try {
      return folder.outerHomes();
    } catch (CrossfadeException e) {
      throw e.at("give the old and the new Hadoop with --home, as the runtimes are unknown");
    }
  }

  private void examineCluster(Doctor doctor, List<String> checked) throws IOException {
    Configuration conf = options.connect();
    Login.require();
    try (Web web = new Web(conf)) {
      LiveCluster cluster = LiveCluster.find(conf, web);
      doctor.examineCluster(cluster, conf, headroom);
      Map<String, Long> census =
          cluster.daemons().stream()
              .collect(
                  Collectors.groupingBy(
                      daemon -> daemon.role().title() + " " + daemon.version(),
                      TreeMap::new,
                      Collectors.counting()));
      if (census.isEmpty()) {
        doctor.findings().skip("The running cluster, of which no daemon was found.");
      } else {
        checked.add(
            census.entrySet().stream()
                .map(kind -> kind.getValue() + " x " + kind.getKey())
                .collect(joining(", ", "", ".")));
      }
    }
    if (probe) {
      doctor
          .probe(conf, options.overrides(), Duration.ofSeconds(probeSeconds))
          .forEach(runtime -> checked.add("A job ran on " + runtime + "."));
    }
  }
}
