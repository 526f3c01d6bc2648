package dev.crossfade.cli.scan;

import static dev.crossfade.cluster.message.UsageException.require;
import static java.util.stream.Collectors.toList;

import dev.crossfade.checks.scan.BatchScan;
import dev.crossfade.checks.scan.ClassOrder;
import dev.crossfade.checks.scan.Job;
import dev.crossfade.checks.scan.JobDirectories;
import dev.crossfade.checks.scan.RuntimePair;
import dev.crossfade.checks.scan.ScanResult;
import dev.crossfade.checks.scan.running.RunningApplications;
import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cluster.home.HadoopChoice;
import dev.crossfade.cluster.message.UsageException;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.state.PinStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crossfade scan}. */
@Command(
    name = "scan",
    sortOptions = false,
    description = {
      "Finds the classes, methods and fields that a job's jars use on one Hadoop and cannot use on"
          + " another. It does not run the job. With --each or --running, it gives a verdict for"
          + " each of many jobs.",
      "It exits with 0 if every job could be checked and a patch or a borrowed library covers"
          + " every fault, and otherwise with 1."
    })
public final class ScanCommand extends PrintingCommand {
  private static final int JOBS_PER_PROGRESS_LINE = 100;

  @Parameters(
      paramLabel = "JAR",
      description =
          "The jars of one job in class path order, or directories that contain them. With --each,"
              + " directories of jobs.")
  private List<Path> jars = new ArrayList<>();

  @Option(
      names = "--each",
      description =
          "Takes as a job each jar directly in the given directories, each subdirectory with jars"
              + " or a lib directory, and each Oozie workflow.")
  private boolean each;

  @Option(
      names = "--lib",
      paramLabel = "JAR",
      description =
          "With --each, a jar or a directory of jars that every job has after its own. Repeat this"
              + " for more.")
  private List<Path> commonJars = new ArrayList<>();

  @Option(
      names = "--running",
      description = "Takes the jars of the cluster's running MapReduce and Spark applications.")
  private boolean running;

  @Option(
      names = "--user",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      paramLabel = "NAME",
      description = "With --running, takes only these users' applications.")
  private List<String> users = new ArrayList<>();

  @Option(
      names = "--application",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      paramLabel = "ID",
      description = "With --running, takes only these applications.")
  private List<String> applications = new ArrayList<>();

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
      names = "--job-classloader",
      description = "Gives the job a class loader of its own, as mapreduce.job.classloader does.")
  private boolean jobClassLoader;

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

  @Option(
      names = "--allow-unchecked",
      description = "Of many jobs, does not exit with 1 for those that could not be checked.")
  private boolean allowUnchecked;

  @Option(names = "--details", description = "Of many jobs, also prints each one's whole report.")
  private boolean details;

  @Option(names = "--json", description = "Prints the result as JSON.")
  private boolean json;

  @Mixin private ClusterOptions cluster;

  @Override
  public Integer call() throws IOException {
    checkUsage();
    HadoopChoice before = HadoopChoice.of("--from", from);
    HadoopChoice after = HadoopChoice.of("--to", to);
    if (running) {
      List<ApplicationId> ids = applications.stream().map(ScanCommand::idOf).collect(toList());
      try (RunningApplications source = new RunningApplications(cluster.settings())) {
        List<Job> jobs = source.fetch(users, ids);
        if (jobs.isEmpty()) {
          throw new CrossfadeException(
              "nothing was checked, as the ResourceManager lists no running application"
                  + (users.isEmpty() ? "" : " of " + Printable.quote(String.join(", ", users))));
        }
        return scanMany(jobs, source.notListed(), before, after);
      }
    }
    if (each) {
      List<Job> jobs = JobDirectories.find(jars, commonJars, order(), !noOldLibraries);
      return scanMany(jobs, Collections.emptyList(), before, after);
    }
    return scanOne(before, after);
  }

  private void checkUsage() {
    if (running) {
      require(jars.isEmpty() && !each, "--running takes no jars or directories");
      require(
          !jobFirst && !jobClassLoader && !noOldLibraries,
          "With --running, each application's own settings say how it loads classes, and whether"
              + " it borrows");
    } else {
      require(!jars.isEmpty(), "Give a job's jars, directories of jobs with --each, or --running");
      require(users.isEmpty() && applications.isEmpty(), "--user and --application need --running");
      require(each || !allowUnchecked, "--allow-unchecked needs --each or --running");
    }
    require(each || commonJars.isEmpty(), "--lib needs --each");
  }

  private static ApplicationId idOf(String text) {
    return PinStore.parseApplicationId(text)
        .orElseThrow(
            () ->
                new UsageException(
                    Printable.quote(text)
                        + " is not an id such as application_1700000000000_0042"));
  }

  private ClassOrder order() {
    if (jobClassLoader) {
      return ClassOrder.JOB_CLASSLOADER;
    }
    return jobFirst ? ClassOrder.JOB_FIRST : ClassOrder.HADOOP_FIRST;
  }

  private int scanOne(HadoopChoice before, HadoopChoice after) throws IOException {
    Job job = new Job("job", order(), !noOldLibraries);
    job.jars.addAll(jars);
    ScanResult scan = ScanResult.of(job, before, after, packages, err()::println);
    if (json) {
      Json.print(scan, out());
    } else {
      new ScanReport(scan).print(out());
    }
    out().flush();
    return scan.links && !(strict && scan.hasFindings()) ? 0 : 1;
  }

  private int scanMany(
      List<Job> jobs, List<String> notListed, HadoopChoice before, HadoopChoice after)
      throws IOException {
    BatchScan batch;
    try (RuntimePair runtimes =
        new RuntimePair(before.home(err()::println), after.home(err()::println))) {
      batch = new BatchScan(jobs, notListed, runtimes, packages, done -> tell(done, jobs.size()));
    }
    if (json) {
      Json.print(batch, out());
    } else {
      BatchReport report = new BatchReport(batch);
      if (details) {
        report.printDetails(out());
      }
      report.print(out());
    }
    out().flush();
    return batch.passes(allowUnchecked) && !(strict && batch.hasFindings()) ? 0 : 1;
  }

  private void tell(int done, int jobs) {
    if (done % JOBS_PER_PROGRESS_LINE == 0 && done < jobs) {
      err().println("Scanned " + done + " of " + jobs + " jobs.");
    }
  }
}
