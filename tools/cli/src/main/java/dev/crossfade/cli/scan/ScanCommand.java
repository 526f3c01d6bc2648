package dev.crossfade.cli.scan;

import dev.crossfade.checks.scan.ScanResult;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cluster.home.HadoopChoice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crossfade scan}. */
@Command(
    name = "scan",
    sortOptions = false,
    description = {
      "Finds the classes, methods and fields that a job's jars use on one Hadoop and cannot use on"
          + " another. It does not run the job.",
      "It exits with 0 if the job could be checked and a patch or a borrowed library covers"
          + " every fault, and otherwise with 1."
    })
public final class ScanCommand extends PrintingCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "JAR",
      description = "The jars of one job in class path order, or directories that contain them.")
  private List<Path> jars = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "VERSION|HOME",
      description =
          "The Hadoop that the job runs on today, as a version to download or a home. The default"
              + " is ${DEFAULT-VALUE}.")
  private String from = "2.7.3";

  @Option(
      names = "--to",
      paramLabel = "VERSION|HOME",
      description = "The Hadoop that the job is to move to. The default is ${DEFAULT-VALUE}.")
  private String to = "3.3.6";

  @Option(
      names = "--job-first",
      description =
          "Puts the job's jars ahead of Hadoop's on the class path, as"
              + " mapreduce.job.user.classpath.first does.")
  private boolean jobFirst;

  @Option(
      names = "--no-old-libraries",
      description =
          "Checks a job that is not offered Hadoop 2's libraries, such as one of a Hadoop 3"
              + " client.")
  private boolean noOldLibraries;

  @Option(
      names = "--package",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      paramLabel = "NAME",
      description = "Checks only the job's classes in and below these packages.")
  private List<String> packages = new ArrayList<>();

  @Option(
      names = "--strict",
      description = "Exits with 1 for any finding, even one that is covered.")
  private boolean strict;

  @Option(names = "--json", description = "Prints the result as JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    ScanResult scan =
        ScanResult.of(
            jars,
            HadoopChoice.of("--from", from),
            HadoopChoice.of("--to", to),
            jobFirst,
            !noOldLibraries,
            packages,
            err()::println);
    if (json) {
      Json.print(scan, out());
    } else {
      new ScanReport(scan).print(out());
    }
    out().flush();
    return scan.links && !(strict && scan.hasFindings()) ? 0 : 1;
  }
}
