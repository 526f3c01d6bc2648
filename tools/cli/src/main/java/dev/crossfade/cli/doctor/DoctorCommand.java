package dev.crossfade.cli.doctor;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.checks.doctor.Doctor;
import dev.crossfade.checks.doctor.Examination;
import dev.crossfade.checks.doctor.Finding;
import dev.crossfade.checks.doctor.FindingType;
import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.Json;
import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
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
      "Checks this host's configuration and the running cluster for problems that would break the"
          + " upgrade. It changes neither. It also starts each daemon on the new Hadoop, cut off"
          + " from the network and with this host's files read-only.",
      "It exits with 0 if it finds no problem, and with 1 if it finds any."
    })
public final class DoctorCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ClusterOptions options;

  @Option(
      names = "--new-conf",
      paramLabel = "DIR",
      description = "The configuration directory of the Hadoop 3 daemons, if they have their own.")
  private @Nullable Path newConf;

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description =
          "Give this twice, for the old and the new Hadoop home. By default they are the homes of"
              + " the oldest and the newest runtime.")
  private List<Path> homes = new ArrayList<>();

  @Option(
      names = "--offline",
      description = "Checks only this host's files, and does not contact the cluster.")
  private boolean offline;

  @Option(names = "--probe", description = "Also runs a small test job on each runtime.")
  private boolean probe;

  @Option(
      names = "--probe-timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for the test jobs. The default is ${DEFAULT-VALUE}.")
  private int probeSeconds = 300;

  @Option(
      names = "--headroom",
      paramLabel = "PERCENT",
      description =
          "The share of each DataNode's capacity that must be free. The default is"
              + " ${DEFAULT-VALUE}.")
  private int headroom = Doctor.HEADROOM_PERCENT;

  @Option(
      names = "--ignore",
      paramLabel = "ID",
      split = ",",
      description =
          "Leaves out the findings with these ids. With daemon-start, it starts no daemon.")
  private List<String> ignored = new ArrayList<>();

  @Option(names = "--json", description = "Prints the result as JSON.")
  private boolean json;

  @Option(
      names = "--xml",
      description = "Prints the properties that fix the findings, as XML for the site files.")
  private boolean xml;

  @Override
  public Integer call() throws IOException {
    Set<FindingType> accepted = checkUsage();
    Examination examination = new Examination(options.settings(), newConf, homes);
    if (accepted.contains(FindingType.DAEMON_START)) {
      examination.skipDaemonStarts();
    } else {
      examination.startDaemons();
    }
    if (offline) {
      examination.skipCluster();
    } else {
      examination.examineCluster(headroom);
    }
    if (probe) {
      examination.probe(Duration.ofSeconds(probeSeconds));
    }
    List<Finding> findings =
        examination.findings().stream()
            .filter(finding -> !accepted.contains(finding.id()))
            .collect(toList());
    DoctorReport report =
        new DoctorReport(examination.checked(), examination.notChecked(), findings);
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      Json.print(report, out);
    } else if (xml) {
      report.printXml(out);
    } else {
      report.print(out);
    }
    out.flush();
    return findings.isEmpty() ? 0 : 1;
  }

  private Set<FindingType> checkUsage() {
    require(
        homes.isEmpty() || homes.size() == 2,
        "Give --home twice, for the old and the new Hadoop, or not at all");
    require(!(json && xml), "Give --json or --xml, not both");
    require(
        !(offline && probe),
        "--probe runs jobs on the cluster, so it cannot be used with --offline");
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
}
