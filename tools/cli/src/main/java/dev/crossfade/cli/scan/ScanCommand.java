package dev.crossfade.cli.scan;

import dev.crossfade.checks.scan.ScanResult;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cluster.home.HadoopChoice;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code crossfade scan}. */
@Command(
    name = "scan",
    sortOptions = false,
    description = {
      "Tells, without running a job, what in it links on one runtime and not on another.",
      "Exits with 0 only if the job could be checked, and patches cover all of that."
    })
public final class ScanCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "JAR",
      description = "The jars of one job in class path order, or folders of them.")
  private List<Path> jars = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "VERSION|HOME",
      description = "The Hadoop that the job runs on today. Default: ${DEFAULT-VALUE}.")
  private String from = "2.7.3";

  @Option(
      names = "--to",
      paramLabel = "VERSION|HOME",
      description = "The Hadoop that it is to run on. Default: ${DEFAULT-VALUE}.")
  private String to = "3.3.6";

  @Option(
      names = "--job-first",
      description = "Puts the job's jars ahead of Hadoop's, as user.classpath.first does.")
  private boolean jobFirst;

  @Option(
      names = "--package",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      paramLabel = "NAME",
      description = "Checks only the job's classes in and below these packages.")
  private List<String> packages = new ArrayList<>();

  @Option(names = "--strict", description = "Any finding fails the run, covered or not.")
  private boolean strict;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    ScanResult scan =
        ScanResult.of(
            jars,
            HadoopChoice.of("--from", from),
            HadoopChoice.of("--to", to),
            jobFirst,
            packages,
            spec.commandLine().getErr()::println);
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      Json.print(scan, out);
    } else {
      new ScanReport(scan).print(out);
    }
    out.flush();
    return scan.links && !(strict && scan.hasFindings()) ? 0 : 1;
  }
}
